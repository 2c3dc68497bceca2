// A bake's clips, events and sockets, as the player holds them.
// Written by vatbake. MIT licence.
using System;
using UnityEngine;

namespace Vatbake {

/// Auto is Loop for a clip that loops, and Once for any other. The shader takes only the rest.
public enum VatbakeMode { Auto = -1, Once = 0, Loop = 1, PingPong = 2, Reverse = 3 }

[Serializable]
public sealed class VatbakeClip {
  public string name;
  [Tooltip("First frame, number of frames, frames a second, and 1 if it loops.")]
  public Vector4 range;
  [Tooltip("Over the ground, in metres a second.")]
  public float speed;
  // The extracted root motion: a position for each frame, and one for a loop's end.
  [HideInInspector] public float[] path = new float[0];

  /// How far the root has gone after some seconds, in the bake's axes. Laps add up.
  public Vector3 RootAt(VatbakeMode mode, float seconds) {
    if (path == null || path.Length == 0) return Vector3.zero;
    int last = path.Length / 3 - 1;
    float frame = VatbakeClock.Frame(range, mode, seconds);
    float passed = Mathf.Max(seconds, 0) * range.z - frame;
    float laps = mode == VatbakeMode.Loop ? Mathf.Floor(passed / last + 0.5f) : 0;
    int before = Math.Min((int)frame, last - 1);
    return Vector3.Lerp(Point(before), Point(before + 1), frame - before) + Point(last) * laps;
  }

  Vector3 Point(int at) { return new Vector3(path[3 * at], path[3 * at + 1], path[3 * at + 2]); }
}

public enum VatbakeEventKind { Release, Impact, Crack, Trail }

[Serializable]
public struct VatbakeEvent {
  public VatbakeEventKind kind;
  [Tooltip("Seconds of the bake.")]
  public float time;
  [Tooltip("In the mesh's space here, and in world space when the event fires.")]
  public Vector3 position;
  [Tooltip("From 0 to 1.")]
  public float strength;
  public int piece;
  [Tooltip("Of the piece, in the same space as the position.")]
  public Vector3 velocity;
  [Tooltip("The piece's diameter.")]
  public float size;
  [Tooltip("What the piece is made of, such as stone or wood.")]
  public string material;
  public Color color;
}

[Serializable]
public sealed class VatbakeSocket {
  public string name;
  public int piece;
  [Tooltip("A child of the mesh, which the player moves.")]
  public Transform transform;
  // A position and a quaternion for each frame of the bake.
  [HideInInspector] public float[] frames;

  /// Goes to a frame of a clip, which may lie between two stored ones.
  public void Move(Vector4 clip, float frame) {
    if (transform == null) return;
    float before = Mathf.Min(Mathf.Floor(frame), clip.y - 1);
    float after = before + 1 < clip.y ? before + 1 : before * (1 - clip.w);
    int a = 7 * (int)(clip.x + before), b = 7 * (int)(clip.x + after);
    transform.localPosition = Vector3.Lerp(Position(a), Position(b), frame - before);
    transform.localRotation = Quaternion.Lerp(Rotation(a), Rotation(b), frame - before);
  }

  internal bool Holds(Transform other) { return transform != null && other.IsChildOf(transform); }

  Vector3 Position(int at) { return new Vector3(frames[at], frames[at + 1], frames[at + 2]); }

  Quaternion Rotation(int at) {
    return new Quaternion(frames[at + 3], frames[at + 4], frames[at + 5], frames[at + 6]);
  }
}

// Keeps the same time as vat_frame in vatbake.hlsl.
static class VatbakeClock {
  public static float Frame(Vector4 clip, VatbakeMode mode, float seconds) {
    float span = Span(clip), frame = Mathf.Max(seconds, 0) * clip.z;
    if (mode == VatbakeMode.Loop) return frame % span;
    if (mode == VatbakeMode.PingPong) return span - Mathf.Abs(frame % (2 * span) - span);
    if (mode == VatbakeMode.Reverse) return Mathf.Max(span - frame, 0);
    return Mathf.Min(frame, span);
  }

  // How often playback has gone forward past `moment` of the bake, after `seconds` of the clip.
  public static float Passes(Vector4 clip, VatbakeMode mode, float seconds, float moment) {
    float span = Span(clip), frame = moment * clip.z - clip.x;
    if (mode == VatbakeMode.Reverse || frame < 0 || frame >= clip.y) return 0;
    float since = seconds * clip.z - Mathf.Min(frame, span);
    if (since <= 0) return 0;
    if (mode == VatbakeMode.Once) return 1;
    return Mathf.Ceil(since / (mode == VatbakeMode.Loop ? span : 2 * span));
  }

  static float Span(Vector4 clip) { return Mathf.Max(clip.y - 1 + clip.w, 1e-6f); }
}

}  // namespace Vatbake
