// The part of UnityEngine that the kit uses, with just enough behaviour to run it. Names that
// start with Fake are the tests' own.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace UnityEngine.Rendering {
public enum CullMode { Off = 0, Back = 2 }
public enum BlendMode { SrcAlpha = 5, OneMinusSrcAlpha = 10 }
public enum RenderQueue { AlphaTest = 2450, Transparent = 3000 }
public abstract class RenderPipelineAsset : Object {}
public sealed class HDRenderPipelineAsset : RenderPipelineAsset {}
public sealed class GraphicsSettings { public static RenderPipelineAsset currentRenderPipeline; }
}

namespace UnityEngine.Events {
public class UnityEvent<T> {
  Action<T> listeners;
  public void AddListener(Action<T> call) => listeners += call;
  public void Invoke(T argument) => listeners?.Invoke(argument);
}
}

namespace UnityEngine {

public enum ColorSpace { Gamma, Linear }
public enum FilterMode { Point, Bilinear }
public enum TextureWrapMode { Repeat, Clamp }
public enum TextureFormat { RGBA32, RGBAHalf, RGBAFloat, BC6H }

public sealed class DisallowMultipleComponent : Attribute {}
public sealed class HideInInspector : Attribute {}
public class HeaderAttribute : Attribute { public HeaderAttribute(string header) {} }
public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) {} }

public struct Vector2 {
  public float x, y;
  public Vector2(float x, float y) { this.x = x; this.y = y; }
}

public struct Vector3 {
  public float x, y, z;
  public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
  public float magnitude => (float)Math.Sqrt(x * x + y * y + z * z);
  public static Vector3 zero => new Vector3();
  public static Vector3 operator +(Vector3 a, Vector3 b) =>
      new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
  public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;
  public static Vector3 operator *(Vector3 a, float b) => new Vector3(a.x * b, a.y * b, a.z * b);
  public static Vector3 Lerp(Vector3 a, Vector3 b, float t) =>
      new Vector3(a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z));
}

public struct Quaternion {
  public float x, y, z, w;
  public Quaternion(float x, float y, float z, float w) {
    this.x = x; this.y = y; this.z = z; this.w = w;
  }
  public static Quaternion Lerp(Quaternion a, Quaternion b, float t) => t < 0.5f ? a : b;
}

public struct Vector4 {
  public float x, y, z, w;
  public Vector4(float x, float y, float z, float w) {
    this.x = x; this.y = y; this.z = z; this.w = w;
  }
  public static implicit operator Vector4(Vector3 v) => new Vector4(v.x, v.y, v.z, 0);
}

public struct Color {
  public float r, g, b, a;
  public Color(float r, float g, float b, float a) {
    this.r = r; this.g = g; this.b = b; this.a = a;
  }
  public static Color gray => new Color(0.5f, 0.5f, 0.5f, 1);
  public static Color Lerp(Color a, Color b, float t) => t < 0.5f ? a : b;
  public Color gamma => new Color(Srgb(r), Srgb(g), Srgb(b), a);
  static float Srgb(float v) =>
      v <= 0.0031308f ? 12.92f * v : (float)(1.055 * Math.Pow(v, 1 / 2.4) - 0.055);
}

public struct Bounds {
  public Vector3 min, max;
  public Vector3 center => (min + max) * 0.5f;
  public Vector3 size => max - min;
  public void SetMinMax(Vector3 min, Vector3 max) { this.min = min; this.max = max; }
}

public struct Mathf {
  public static float Max(float a, float b) => Math.Max(a, b);
  public static float Min(float a, float b) => Math.Min(a, b);
  public static float Abs(float f) => Math.Abs(f);
  public static float Floor(float f) => (float)Math.Floor(f);
  public static float Ceil(float f) => (float)Math.Ceiling(f);
}

public class Time { public static float deltaTime => 0.25f; }

public class AnimationCurve {
  public Func<float, float> FakeShape;
  public int length => FakeShape == null ? 0 : 2;
  public float Evaluate(float time) => FakeShape == null ? 0 : FakeShape(time);
}

public class Object { public string name { get; set; } }
public sealed class Mesh : Object { public Bounds bounds { get; set; } }
public class Texture : Object { public int width, height; }
public sealed class Texture2D : Texture { public TextureFormat format; }

public sealed class Shader : Object {
  public static readonly List<string> FakeNames = new List<string>();
  public static Shader Find(string name) => null;
  public static int PropertyToID(string name) {
    if (!FakeNames.Contains(name)) FakeNames.Add(name);
    return FakeNames.IndexOf(name);
  }
}

public class Material : Object {
  public readonly Dictionary<string, object> FakeValues = new Dictionary<string, object>();
  public readonly List<string> FakeKeywords = new List<string>();
  public Material(Shader shader) { this.shader = shader; }
  public Shader shader { get; set; }
  public bool enableInstancing { get; set; }
  public int renderQueue { get; set; } = 2000;
  public bool HasProperty(string name) => true;
  public void EnableKeyword(string keyword) => FakeKeywords.Add(keyword);
  public void SetFloat(string name, float value) => FakeValues[name] = value;
  public void SetColor(string name, Color value) => FakeValues[name] = value;
  public void SetVector(string name, Vector4 value) => FakeValues[name] = value;
  public void SetTexture(string name, Texture value) => FakeValues[name] = value.name;
  public void SetTextureScale(string name, Vector2 value) => FakeValues[name + ".scale"] = value;
  public void SetTextureOffset(string name, Vector2 value) => FakeValues[name + ".offset"] = value;
}

public sealed class MaterialPropertyBlock {
  public Dictionary<string, object> FakeValues = new Dictionary<string, object>();
  public void SetFloat(int nameID, float value) => FakeValues[Shader.FakeNames[nameID]] = value;
  public void SetVector(int nameID, Vector4 value) => FakeValues[Shader.FakeNames[nameID]] = value;
}

public sealed class GameObject : Object {
  readonly List<Component> components = new List<Component>();
  public GameObject(string name) { this.name = name; transform = AddComponent<Transform>(); }
  public Transform transform { get; }
  public bool activeSelf { get; private set; } = true;
  public void SetActive(bool value) => activeSelf = value;
  public T AddComponent<T>() where T : Component {
    var added = Activator.CreateInstance<T>();
    added.gameObject = this;
    components.Add(added);
    return added;
  }
  public T GetComponent<T>() => components.OfType<T>().FirstOrDefault();
  public T GetComponentInChildren<T>(bool includeInactive) =>
      GetComponentsInChildren<T>(includeInactive).FirstOrDefault();
  public T[] GetComponentsInChildren<T>(bool includeInactive) =>
      components.OfType<T>().Concat(transform.FakeChildren.SelectMany(
          child => child.gameObject.GetComponentsInChildren<T>(includeInactive))).ToArray();
}

public class Component : Object {
  public GameObject gameObject { get; internal set; }
  public Transform transform => gameObject.transform;
  public T GetComponent<T>() => gameObject.GetComponent<T>();
  public T GetComponentInParent<T>(bool includeInactive) =>
      GetComponent<T>() != null || transform.parent == null
          ? GetComponent<T>() : transform.parent.GetComponentInParent<T>(includeInactive);
}

public class Transform : Component {
  public readonly List<Transform> FakeChildren = new List<Transform>();
  public Transform parent { get; private set; }
  public Vector3 localPosition { get; set; }
  public Vector3 position {
    get { return parent == null ? localPosition : parent.position + localPosition; }
    set { localPosition += value - position; }
  }
  public Vector3 TransformVector(Vector3 vector) => vector;
  public Quaternion localRotation { get; set; }
  public Vector3 TransformPoint(Vector3 point) => position + point;
  public bool IsChildOf(Transform other) => this == other || (parent?.IsChildOf(other) ?? false);
  public void SetParent(Transform parent, bool worldPositionStays) {
    this.parent = parent;
    parent.FakeChildren.Add(this);
  }
}

public class Renderer : Component {
  public Dictionary<string, object> FakeValues = new Dictionary<string, object>();
  public bool enabled { get; set; } = true;
  public bool forceRenderingOff { get; set; }
  public Material[] sharedMaterials { get; set; }
  public void GetPropertyBlock(MaterialPropertyBlock properties) =>
      properties.FakeValues = new Dictionary<string, object>(FakeValues);
  public void SetPropertyBlock(MaterialPropertyBlock properties) =>
      FakeValues = new Dictionary<string, object>(properties.FakeValues);
}

public class MeshRenderer : Renderer {}
public sealed class MeshFilter : Component { public Mesh sharedMesh { get; set; } }
public sealed class MeshCollider : Component {
  public Mesh sharedMesh { get; set; }
  public bool convex { get; set; }
}

public sealed class ParticleSystem : Component {
  public struct EmitParams {
    public Vector3 position { get; set; }
    public bool applyShapeToPosition { get; set; }
    public float startSize { get; set; }
    public Color startColor { get; set; }
  }
  public readonly List<object> FakeEmitted = new List<object>();
  public void Emit(EmitParams puff, int count) => FakeEmitted.Add(new { puff.position, puff.startSize, count });
}

public struct LOD {
  public float screenRelativeTransitionHeight;
  public Renderer[] renderers;
  public LOD(float screenRelativeTransitionHeight, Renderer[] renderers) {
    this.screenRelativeTransitionHeight = screenRelativeTransitionHeight;
    this.renderers = renderers;
  }
}

public class LODGroup : Component {
  LOD[] levels;
  public Vector3 localReferencePoint { get; set; }
  public float size { get; set; }
  public void SetLODs(LOD[] lods) {
    float[] heights = lods.Select(lod => Math.Min(lod.screenRelativeTransitionHeight, 1)).ToArray();
    if (heights.Skip(1).Where((height, i) => height >= heights[i]).Any()) {
      throw new ArgumentException("SetLODs: the screen relative sizes must fall.");
    }
    levels = lods;
    localReferencePoint = Vector3.zero;  // in place of RecalculateBounds
    size = 1;
  }
  // What a camera with a field of view of 60 degrees draws, as LODUtility works it out.
  public Renderer FakeDrawn(float distance) {
    double height = size / (2 * distance * Math.Tan(Math.PI / 6));
    return levels.FirstOrDefault(lod => height >= lod.screenRelativeTransitionHeight).renderers?[0];
  }
}

public class MonoBehaviour : Component { public bool enabled { get; set; } = true; }

// Fills the public fields that share a name with a key, and passes over other keys.
public static class JsonUtility {
  public static T FromJson<T>(string json) {
    var found = Regex.Matches(json, "\"[^\"]*\"|[][{}]|[-+.\\w]+").Cast<Match>();
    try {
      return (T)Read(new Queue<string>(found.Select(match => match.Value)), typeof(T));
    } catch (InvalidOperationException) {
      throw new ArgumentException("JSON parse error");
    }
  }

  static object Read(Queue<string> tokens, Type type) {
    string token = tokens.Dequeue();
    if (token == "[") return ReadArray(tokens, type?.GetElementType());
    if (token == "{") return ReadObject(tokens, type);
    return type == null ? null
                        : Convert.ChangeType(token.Trim('"'), type, CultureInfo.InvariantCulture);
  }

  static object ReadArray(Queue<string> tokens, Type element) {
    var items = new System.Collections.ArrayList();
    while (tokens.Peek() != "]") items.Add(Read(tokens, element));
    tokens.Dequeue();
    return element == null ? null : items.ToArray(element);
  }

  static object ReadObject(Queue<string> tokens, Type type) {
    object made = type != null && type.IsSerializable ? Activator.CreateInstance(type) : null;
    for (string key = tokens.Dequeue(); key != "}"; key = tokens.Dequeue()) {
      var field = made?.GetType().GetField(key.Trim('"'));
      object value = Read(tokens, field?.FieldType);
      field?.SetValue(made, value);
    }
    return made;
  }
}

}  // namespace UnityEngine
