// A bake's ID.vatbake file. The fields are named as its JSON keys are.
// Written by vatbake. MIT licence.
using System;
using System.IO;
using UnityEngine;

#pragma warning disable 649  // JsonUtility assigns the fields

namespace Vatbake {

[Serializable]
sealed class VatbakeDescription {
  [Serializable]
  public sealed class Box {
    public float[] min, max;
  }

  [Serializable]
  public sealed class Files {
    public string mesh, position, rotation, pieces, scale, rubble;
  }

  [Serializable]
  public sealed class Clip {
    public string name;
    public float[] clip;
    public float speed;
    public float[] path = new float[0];
  }

  [Serializable]
  public sealed class Surface {
    public string name, alpha_mode;
    public string base_color_map, normal_map, emissive_map, metallic_roughness_map;
    public float[] base_color, emissive, uv_scale, uv_offset;
    public float metallic, roughness;
    public bool double_sided;

    // An older bake has none of these. Each `_uv` is a UV set and then two rows of a transform.
    public string occlusion_map;
    public float occlusion_strength = 1, alpha_cutoff = 0.5f, normal_scale = 1;
    public float[] base_color_uv, normal_uv, emissive_uv, metallic_roughness_uv, occlusion_uv;
  }

  [Serializable]
  public sealed class Lod {
    public string file;
    public float screen_size;
  }

  [Serializable]
  public sealed class Event {
    public string kind, material;
    public float time, strength, size;
    public float[] position;
    public float[] velocity = new float[3], color = new float[3];  // an older bake has neither
    public int piece;
  }

  [Serializable]
  public sealed class Socket {
    public string name;
    public int piece;
    public float[] frames;
  }

  public string generator, name, mode, precision;
  public int frames;
  public float[] grid, kind, origin;
  public Clip[] clips;
  public string[] more_meshes;
  public Lod[] lods = new Lod[0];
  public bool vertex_colors;
  public Box bounds;
  public Files files;
  public Surface[] materials;
  public Event[] events = new Event[0];
  public Socket[] sockets = new Socket[0];

  /// Throws InvalidDataException if this kit cannot play the bake.
  public static VatbakeDescription Read(string path) {
    VatbakeDescription bake;
    try {
      bake = JsonUtility.FromJson<VatbakeDescription>(File.ReadAllText(OnDisk(path)));
    } catch (ArgumentException) {
      bake = null;
    }
    if (bake == null || bake.generator != "vatbake") {
      throw new InvalidDataException("This is not a description that vatbake wrote. Bake again.");
    }
    if (bake.mode != "rigid" && bake.mode != "vertex" && bake.mode != "bone") {
      throw new InvalidDataException(
          $"This kit cannot play the mode \"{bake.mode}\". Copy the bake's whole vatbake folder.");
    }
    if (bake.precision != "float" && bake.precision != "half" && bake.precision != "byte") {
      throw new InvalidDataException($"This kit cannot play the precision \"{bake.precision}\". " +
                                     "Copy the bake's whole vatbake folder.");
    }
    if (bake.clips == null || bake.clips.Length == 0) {
      throw new InvalidDataException("This description has no clips. Bake again.");
    }
    if (Array.Exists(bake.sockets, socket => socket.frames?.Length != 7 * bake.frames)) {
      throw new InvalidDataException("A socket has the wrong number of frames. Bake again.");
    }
    return bake;
  }

  /// The box that holds the whole animation.
  public Bounds Reach() {
    var reach = new Bounds();
    reach.SetMinMax(ToVector3(bounds.min), ToVector3(bounds.max));
    return reach;
  }

  /// A package's assets are under Packages/NAME, which Unity maps to the package's real folder.
  public static string OnDisk(string assetPath) { return Path.GetFullPath(assetPath); }

  /// The path of `file` in the folder of `path`, with the slashes that Unity wants.
  public static string Beside(string path, string file) {
    return path.Substring(0, path.LastIndexOf('/') + 1) + file;
  }

  public static Vector3 ToVector3(float[] v) { return new Vector3(v[0], v[1], v[2]); }
  public static Vector4 ToVector4(float[] v) { return new Vector4(v[0], v[1], v[2], v[3]); }
}

}  // namespace Vatbake
