// Swaps an intact model for its bake, and plays it.
// Written by vatbake. MIT licence.
using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;

namespace Vatbake {

[DisallowMultipleComponent]
public sealed class VatbakePlayer : MonoBehaviour {
  [Tooltip("Hidden while the bake plays. With none, the bake is always shown.")]
  public GameObject intact;
  public Renderer bake;
  [Tooltip("Further meshes that share the bake's textures.")]
  public Renderer[] moreMeshes = new Renderer[0];
  [Tooltip("Moves the bake from where the model stood, in this object's space.")]
  public Vector3 offset;
  [Tooltip("More bakes, which follow this one's clip, time, mode and rewind.")]
  public VatbakePlayer[] props = new VatbakePlayer[0];

  [Header("Time")]
  public bool playOnStart = true;
  [Tooltip("A name from Clips. With any other, the first clip plays.")]
  public string clip = "";
  public VatbakeMode mode = VatbakeMode.Auto;
  [Tooltip("Seconds since Play. To drive it yourself, set the speed to 0.")]
  public float time;
  public float speed = 1;
  [Tooltip("Seconds to wait after Play.")]
  public float delay;
  [Tooltip("From seconds after the delay to seconds of the bake. With no keys, they are equal.")]
  public AnimationCurve timeCurve = new AnimationCurve();
  [Tooltip("Moves this object along the clip's extracted root motion as it plays.")]
  public bool followsRoot = true;

  [Header("Rewind")]
  [Tooltip("Pieces that belong near this go back to rest.")]
  public Transform rewindTarget;
  [Tooltip("In world units. Within this, pieces are at rest.")]
  public float rewindNear = 2;
  [Tooltip("In world units. Past this, pieces play as usual. 0 turns rewind off.")]
  public float rewindFar = 8;

  [Header("Events")]
  [Tooltip("Called as playback passes each event. Its position is in world space.")]
  public UnityEvent<VatbakeEvent> onEvent = new UnityEvent<VatbakeEvent>();

  [Tooltip("Emits at each event, with its place, size and colour. It must simulate in world space.")]
  public ParticleSystem dust;

  [Header("From the importer")]
  [Tooltip("With its colliders, it takes the bake's place once the last clip has ended.")]
  public GameObject rubble;
  [Tooltip("The bake's LOD Group switches between the bake and these.")]
  public Renderer[] lods = new Renderer[0];
  public VatbakeClip[] clips = new VatbakeClip[0];
  public VatbakeEvent[] events = new VatbakeEvent[0];
  public VatbakeSocket[] sockets = new VatbakeSocket[0];

  // Where the model stood. The importer sets it.
  [HideInInspector] public Vector3 origin;

  static readonly int TimeId = Shader.PropertyToID("_VatbakeTime");
  static readonly int PreviousTimeId = Shader.PropertyToID("_VatbakePreviousTime");
  static readonly int SpeedId = Shader.PropertyToID("_VatbakeSpeed");
  static readonly int ModeId = Shader.PropertyToID("_VatbakeMode");
  static readonly int ClipId = Shader.PropertyToID("_VatbakeClip");
  static readonly int NextClipId = Shader.PropertyToID("_VatbakeNextClip");
  static readonly int NextTimeId = Shader.PropertyToID("_VatbakeNextTime");
  static readonly int PreviousNextTimeId = Shader.PropertyToID("_VatbakePreviousNextTime");
  static readonly int NextModeId = Shader.PropertyToID("_VatbakeNextMode");
  static readonly int FadeId = Shader.PropertyToID("_VatbakeFade");
  static readonly int PreviousFadeId = Shader.PropertyToID("_VatbakePreviousFade");
  static readonly int PointId = Shader.PropertyToID("_VatbakeRewindPoint");
  static readonly int PreviousPointId = Shader.PropertyToID("_VatbakePreviousRewindPoint");
  static readonly int RangeId = Shader.PropertyToID("_VatbakeRewindRange");

  readonly Queue<(VatbakePlayer, VatbakeEvent)> due = new Queue<(VatbakePlayer, VatbakeEvent)>();
  readonly List<Renderer> meshes = new List<Renderer>();  // all that play the bake
  MaterialPropertyBlock block;
  VatbakePlayer leader;  // the player that has this as a prop
  bool leading;          // while its props are drawn, in case one of them lists it in turn
  bool swapped;
  bool jumped = true;  // the next frame does not follow from the last, so it has no motion
  string drawnClip;
  float drawnSeconds, drawnOldSeconds, drawnOldShare;
  Vector3 drawnPoint;

  // The clip that is fading out. Its share falls from 1 to 0.
  string oldClip;
  float oldTime, oldShare, fadeSeconds;
  bool fadeBegins;

  public bool IsPlaying { get; private set; }

  /// Shows the bake in place of the intact model, and plays from the start.
  public void Play() { Restart(true); }

  /// Cuts to the start of a clip. Throws ArgumentException if there is none of that name.
  public void Play(string clipName) {
    Require(clipName);
    clip = clipName;
    Play();
  }

  /// Plays the first stage of damage, and at each later call the next. False if none is left.
  public bool PlayNext() {
    int next = Array.IndexOf(clips, FindClip(clip, this)) + (IsPlaying ? 1 : 0);
    if (next < 0 || next >= clips.Length) return false;
    Play(clips[next].name);
    return true;
  }

  /// Shows the end of a stage at once, and fires none of its events. Throws as Play does.
  public void JumpTo(string clipName) {
    Play(clipName);
    Vector4 range = FindClip(clip, this).range;
    time = delay + range.y / range.z;
  }

  /// Starts a clip without the delay, and fades the present one out. Throws as Play does.
  public void CrossFade(string clipName, float seconds) {
    Require(clipName);
    if (!IsPlaying || seconds <= 0) {
      Play(clipName);
    } else {
      // The shader mixes two clips, so a fade that is cut short keeps the stronger of its own.
      if (oldShare > 0) jumped = true;
      if (oldShare <= 0.5f) {
        oldClip = clip;
        oldTime = time;
      }
      clip = clipName;
      oldShare = 1;
      fadeSeconds = seconds;
      fadeBegins = true;
    }
    time = delay;
  }

  /// Brings the intact model back.
  public void Stop() { Restart(false); }

  /// The transform that follows a socket's piece, or null if there is no socket of that name.
  public Transform FindSocket(string socketName) {
    return Array.Find(sockets, socket => socket.name == socketName)?.transform;
  }

  void Restart(bool playing) {
    IsPlaying = playing;
    time = oldShare = 0;
    jumped = true;
  }

  void Require(string clipName) {
    if (Array.Exists(clips, known => known.name == clipName)) return;
    string names = string.Join(", ", Array.ConvertAll(clips, known => known.name));
    throw new ArgumentException($"{name} has no clip \"{clipName}\". It has: {names}.");
  }

  void Start() {
    if (playOnStart) IsPlaying = true;
  }

  void OnValidate() { Place(); }

  // Late, so that scripts and animation have set the time and moved the rewind target.
  void LateUpdate() {
    if (leader != null && Array.IndexOf(leader.props, this) >= 0) return;
    if (clip != drawnClip && !fadeBegins) jumped = true;
    Follow(time, oldTime, this);
    drawnClip = clip;
    jumped = fadeBegins = false;
    if (IsPlaying) Advance();
    // Last, because a listener may call Play or Stop.
    while (due.Count > 0) {
      var (player, passed) = due.Dequeue();
      if (player.dust != null) player.Emit(passed);
      player.onEvent.Invoke(passed);
    }
  }

  void Emit(VatbakeEvent passed) {
    var puff = new ParticleSystem.EmitParams {
      position = passed.position, applyShapeToPosition = true, startSize = passed.size,
      startColor = Color.Lerp(passed.color, Color.gray, 0.5f)
    };
    dust.Emit(puff, 1 + (int)(3 * passed.strength));
  }

  bool IsOver(float seconds, VatbakePlayer lead) {
    VatbakeClip found = FindClip(lead.clip, lead);
    return lead.IsPlaying && found == clips[clips.Length - 1] && lead.rewindTarget == null &&
           lead.ModeOf(found) == VatbakeMode.Once && seconds * found.range.z >= found.range.y - 1;
  }

  void Advance() {
    Vector3 move = Vector3.Lerp(NextMove(clip, time), NextMove(oldClip, oldTime), oldShare);
    if (followsRoot && !move.Equals(Vector3.zero)) {
      transform.position += transform.TransformVector(move);
    }
    time += speed * Time.deltaTime;
    if (oldShare <= 0) return;
    oldTime += speed * Time.deltaTime;
    oldShare = Mathf.Max(oldShare - Time.deltaTime / fadeSeconds, 0);
  }

  // Of a clip's root, in the frame that starts at `clock`.
  Vector3 NextMove(string wanted, float clock) {
    VatbakeClip found = FindClip(wanted, this);
    if (found == null) return Vector3.zero;
    return found.RootAt(ModeOf(found), BakeSeconds(clock + speed * Time.deltaTime)) -
           found.RootAt(ModeOf(found), BakeSeconds(clock));
  }

  void Follow(float clock, float oldClock, VatbakePlayer lead) {
    float seconds = BakeSeconds(clock), oldSeconds = BakeSeconds(oldClock);
    Draw(seconds, oldSeconds, lead);
    leading = true;
    foreach (VatbakePlayer prop in props) {
      if (prop == null || prop.leading) continue;
      prop.leader = this;
      prop.Follow(seconds, oldSeconds, lead);
    }
    leading = false;
  }

  float BakeSeconds(float clock) {
    float seconds = Mathf.Max(clock - delay, 0);
    return timeCurve != null && timeCurve.length > 0 ? timeCurve.Evaluate(seconds) : seconds;
  }

  void Place() {
    if (bake != null && bake.transform != transform) bake.transform.localPosition = origin + offset;
  }

  void GatherMeshes() {
    meshes.Clear();
    meshes.Add(bake);
    meshes.AddRange(moreMeshes);
    meshes.AddRange(lods);
    meshes.RemoveAll(mesh => mesh == null);
  }

  // The rubble has the bake's materials, which must not play it.
  void ShowRubble(bool shown) {
    rubble.SetActive(shown);
    var heap = rubble.GetComponent<Renderer>();
    if (!shown || heap == null) return;
    heap.GetPropertyBlock(block);
    block.SetFloat(SpeedId, 0);
    heap.SetPropertyBlock(block);
  }

  // The intact model is not deactivated, because this may be its child.
  void Swap(bool playing) {
    if (intact == null || swapped == playing) return;
    swapped = playing;
    foreach (Renderer part in intact.GetComponentsInChildren<Renderer>(true)) {
      VatbakePlayer owner = part.GetComponentInParent<VatbakePlayer>(true);
      bool baked = owner != null && (owner.bake == part || owner.Carries(part));
      if (!baked) part.forceRenderingOff = playing;
    }
  }

  bool Carries(Renderer part) {
    return Array.IndexOf(moreMeshes, part) >= 0 || Array.IndexOf(lods, part) >= 0 ||
           part.gameObject == rubble ||
           Array.Exists(sockets, socket => socket.Holds(part.transform));
  }

  // A prop plays its own clip if it names one, and otherwise its clip of the leader's name.
  VatbakeClip FindClip(string wanted, VatbakePlayer lead) {
    if (lead != this && !string.IsNullOrEmpty(clip)) wanted = clip;
    VatbakeClip found = clips.Length > 0 ? clips[0] : null;
    foreach (VatbakeClip known in clips) {
      if (known.name == wanted) found = known;
    }
    return found;
  }

  VatbakeMode ModeOf(VatbakeClip found) {
    if (mode != VatbakeMode.Auto) return mode;
    return found != null && found.range.w > 0 ? VatbakeMode.Loop : VatbakeMode.Once;
  }

  void SetClip(int clipId, int modeId, string wanted, VatbakePlayer lead) {
    VatbakeClip found = FindClip(wanted, lead);
    if (found != null) block.SetVector(clipId, found.range);
    block.SetFloat(modeId, (int)lead.ModeOf(found));
  }

  void UpdateHooks(float seconds, VatbakePlayer lead) {
    VatbakeClip found = FindClip(lead.clip, lead);
    if (found == null) return;
    VatbakeMode how = lead.ModeOf(found);
    float frame = VatbakeClock.Frame(found.range, how, seconds);
    foreach (VatbakeSocket socket in sockets) socket.Move(found.range, frame);
    for (int i = 0; lead.IsPlaying && i < events.Length; ++i) {
      VatbakeEvent passed = events[i];
      float before = VatbakeClock.Passes(found.range, how, drawnSeconds, passed.time);
      if (VatbakeClock.Passes(found.range, how, seconds, passed.time) <= before) continue;
      passed.position = bake.transform.TransformPoint(passed.position);
      passed.velocity = bake.transform.TransformVector(passed.velocity);
      lead.due.Enqueue((this, passed));
    }
  }

  void Draw(float seconds, float oldSeconds, VatbakePlayer lead) {
    if (bake == null) return;
    if (block == null) block = new MaterialPropertyBlock();
    Place();
    Swap(lead.IsPlaying);
    bool over = rubble != null && IsOver(seconds, lead);
    if (rubble != null) ShowRubble(over);
    Vector3 point = lead.rewindTarget != null ? lead.rewindTarget.position : Vector3.zero;
    if (lead.jumped || lead.fadeBegins) {
      drawnOldSeconds = lead.jumped ? oldSeconds : drawnSeconds;
      drawnSeconds = seconds;
      drawnOldShare = lead.oldShare;
    }
    if (lead.jumped) drawnPoint = point;

    UpdateHooks(seconds, lead);
    GatherMeshes();
    foreach (Renderer mesh in meshes) {
      mesh.enabled = (lead.IsPlaying || intact == null) && !over;
      Send(mesh, seconds, oldSeconds, point, lead);
    }
    drawnSeconds = seconds;
    drawnOldSeconds = oldSeconds;
    drawnOldShare = lead.oldShare;
    drawnPoint = point;
  }

  // The old clip is the shader's "next" one and the fade runs down, so nothing swaps when it ends.
  void Send(Renderer mesh, float seconds, float oldSeconds, Vector3 point, VatbakePlayer lead) {
    mesh.GetPropertyBlock(block);  // keeps what other scripts have set
    block.SetFloat(SpeedId, 0);    // the player keeps the time, not the material
    SetClip(ClipId, ModeId, lead.clip, lead);
    block.SetFloat(TimeId, seconds);
    block.SetFloat(PreviousTimeId, drawnSeconds);
    SetClip(NextClipId, NextModeId, lead.oldClip, lead);
    block.SetFloat(NextTimeId, oldSeconds);
    block.SetFloat(PreviousNextTimeId, drawnOldSeconds);
    block.SetFloat(FadeId, lead.oldShare);
    block.SetFloat(PreviousFadeId, drawnOldShare);
    block.SetVector(PointId, point);
    block.SetVector(PreviousPointId, drawnPoint);
    float far = lead.rewindTarget != null ? lead.rewindFar : 0;
    block.SetVector(RangeId, new Vector4(lead.rewindNear, far, 0, 0));
    mesh.SetPropertyBlock(block);
  }
}

}  // namespace Vatbake
