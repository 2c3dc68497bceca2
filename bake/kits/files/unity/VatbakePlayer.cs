// Swaps an intact model for its bake, and plays it.
// Written by vatbake. MIT licence.
using UnityEngine;

namespace Vatbake {

public enum VatbakeMode { Once = 0, Loop = 1, PingPong = 2, Reverse = 3 }

[DisallowMultipleComponent]
public sealed class VatbakePlayer : MonoBehaviour {
  [Tooltip("Hidden while the bake plays. With none, the bake is always shown.")]
  public GameObject intact;
  public Renderer bake;
  [Tooltip("Moves the bake from where the model stood, in this object's space.")]
  public Vector3 offset;
  [Tooltip("More bakes, which follow this one's time, mode and rewind.")]
  public VatbakePlayer[] props = new VatbakePlayer[0];

  [Header("Time")]
  public bool playOnStart = true;
  public VatbakeMode mode;
  [Tooltip("Seconds since Play. To drive it yourself, set the speed to 0.")]
  public float time;
  public float speed = 1;
  [Tooltip("Seconds to wait after Play.")]
  public float delay;
  [Tooltip("From seconds after the delay to seconds of the bake. With no keys, they are equal.")]
  public AnimationCurve timeCurve = new AnimationCurve();

  [Header("Rewind")]
  [Tooltip("Pieces that belong near this go back to rest.")]
  public Transform rewindTarget;
  [Tooltip("In world units. Within this, pieces are at rest.")]
  public float rewindNear = 2;
  [Tooltip("In world units. Past this, pieces play as usual. 0 turns rewind off.")]
  public float rewindFar = 8;

  // Where the model stood. The importer sets it.
  [HideInInspector] public Vector3 origin;

  static readonly int TimeId = Shader.PropertyToID("_VatbakeTime");
  static readonly int PreviousTimeId = Shader.PropertyToID("_VatbakePreviousTime");
  static readonly int ModeId = Shader.PropertyToID("_VatbakeMode");
  static readonly int PointId = Shader.PropertyToID("_VatbakeRewindPoint");
  static readonly int PreviousPointId = Shader.PropertyToID("_VatbakePreviousRewindPoint");
  static readonly int RangeId = Shader.PropertyToID("_VatbakeRewindRange");

  MaterialPropertyBlock block;
  VatbakePlayer leader;  // the player that has this as a prop
  bool leading;          // while its props are drawn, in case one of them lists it in turn
  bool swapped;
  bool jumped = true;  // the next frame does not follow from the last, so it has no motion
  float drawnSeconds;
  Vector3 drawnPoint;

  public bool IsPlaying { get; private set; }

  /// Shows the bake in place of the intact model, and plays from the start.
  public void Play() { Restart(true); }

  /// Brings the intact model back.
  public void Stop() { Restart(false); }

  void Restart(bool playing) {
    IsPlaying = playing;
    time = 0;
    jumped = true;
  }

  void Start() {
    if (playOnStart) IsPlaying = true;
  }

  void OnValidate() { Place(); }

  // Late, so that scripts and animation have set the time and moved the rewind target.
  void LateUpdate() {
    if (leader != null && System.Array.IndexOf(leader.props, this) >= 0) return;
    Follow(time, this);
    jumped = false;
    if (IsPlaying) time += speed * Time.deltaTime;
  }

  void Follow(float clock, VatbakePlayer lead) {
    float seconds = BakeSeconds(clock);
    Draw(seconds, lead);
    leading = true;
    foreach (VatbakePlayer prop in props) {
      if (prop == null || prop.leading) continue;
      prop.leader = this;
      prop.Follow(seconds, lead);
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

  // The intact model is not deactivated, because this may be its child.
  void Swap(bool playing) {
    bake.enabled = playing || intact == null;
    if (intact == null || swapped == playing) return;
    swapped = playing;
    foreach (Renderer part in intact.GetComponentsInChildren<Renderer>(true)) {
      VatbakePlayer owner = part.GetComponentInParent<VatbakePlayer>(true);
      if (owner == null || owner.bake != part) part.forceRenderingOff = playing;
    }
  }

  void Draw(float seconds, VatbakePlayer lead) {
    if (bake == null) return;
    Place();
    Swap(lead.IsPlaying);
    bool rewinds = lead.rewindTarget != null;
    Vector3 point = rewinds ? lead.rewindTarget.position : Vector3.zero;

    if (block == null) block = new MaterialPropertyBlock();
    bake.GetPropertyBlock(block);  // keeps what other scripts have set
    block.SetFloat(TimeId, seconds);
    block.SetFloat(PreviousTimeId, lead.jumped ? seconds : drawnSeconds);
    block.SetFloat(ModeId, (int)lead.mode);
    block.SetVector(PointId, point);
    block.SetVector(PreviousPointId, lead.jumped ? point : drawnPoint);
    block.SetVector(RangeId, new Vector4(lead.rewindNear, rewinds ? lead.rewindFar : 0, 0, 0));
    bake.SetPropertyBlock(block);
    drawnSeconds = seconds;
    drawnPoint = point;
  }
}

}  // namespace Vatbake
