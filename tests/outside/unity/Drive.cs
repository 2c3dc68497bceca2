// Calls the kit as Unity would, and prints what it did as JSON. The first argument names a method.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.Rendering;
using Vatbake;

static class Drive {
  const BindingFlags Private = BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;
  static string[] words;

  static void Main(string[] arguments) {
    words = arguments.Skip(1).ToArray();
    Console.WriteLine(Json(typeof(Drive).GetMethod(arguments[0], Private).Invoke(null, null)));
  }

  static string Json(object value) {
    if (value == null) return "null";
    if (value is bool) return (bool)value ? "true" : "false";
    if (value is string || value is Enum) return $"\"{value.ToString().Replace('"', '\'')}\"";
    if (value.GetType().IsPrimitive) return Convert.ToString(value, CultureInfo.InvariantCulture);
    var map = value as IDictionary;
    if (map != null) {
      return "{" + string.Join(",", map.Keys.Cast<string>().Select(
                                        key => $"\"{key}\":{Json(map[key])}")) + "}";
    }
    var list = value as IEnumerable;
    if (list != null) return "[" + string.Join(",", list.Cast<object>().Select(Json)) + "]";
    FieldInfo[] fields = value.GetType().GetFields();
    if (value is ValueType) return Json(fields.Select(field => field.GetValue(value)));
    if (fields.Length > 0) return Json(fields.ToDictionary(f => f.Name, f => f.GetValue(value)));
    return Json(value.GetType().GetProperties().ToDictionary(p => p.Name, p => p.GetValue(value)));
  }

  static void Send(object target, string message, params object[] arguments) {
    target.GetType().GetMethod(message, Private).Invoke(target, arguments);
  }

  // Two slots, in the opposite order from the description's, or those of each word slot:NAME.
  static GameObject Model() {
    var model = new GameObject("model");
    model.AddComponent<MeshFilter>().sharedMesh = new Mesh();
    var slots = words.Where(word => word.StartsWith("slot:")).Select(word => word.Substring(5));
    model.AddComponent<MeshRenderer>().sharedMaterials =
        (slots.Any() ? slots : new[] { "glass", "stone" })
            .Select(slot => new Material(null) { name = slot }).ToArray();
    return model;
  }

  // PATH [ios]
  static object Preprocess() {
    bool mesh = words[0].EndsWith(".fbx");
    var processor = new VatbakePostprocessor {
      assetPath = words[0], context = new AssetImportContext(),
      assetImporter = mesh ? (AssetImporter) new ModelImporter() : new TextureImporter()
    };
    if (words.Contains("ios")) processor.context.selectedBuildTarget = BuildTarget.iOS;
    GameObject model = Model();
    Send(processor, mesh ? "OnPreprocessModel" : "OnPreprocessTexture");
    if (mesh) Send(processor, "OnPostprocessModel", model);
    return new { settings = processor.assetImporter, needs = processor.context.FakeNeeds,
                 model.GetComponent<MeshFilter>().sharedMesh.bounds };
  }

  static UnityEngine.Object Asset(string path) {
    if (path.EndsWith("_rubble.fbx")) {
      var both = new GameObject("both");
      foreach (string name in new[] { "UCX_heap_00", "heap", "UCX_heap_01" }) {
        GameObject part = Model();
        part.name = part.GetComponent<MeshFilter>().sharedMesh.name = name;
        part.transform.SetParent(both.transform, false);
      }
      return both;
    }
    if (path.EndsWith(".fbx")) return Model();
    if (path.EndsWith(".shader")) return new Shader { name = path };
    // A real PNG has its own size.
    byte[] png = path.EndsWith(".png") ? File.ReadAllBytes(path) : new byte[0];
    Func<int, int> side = axis => png.Length > 0 ? 256 * png[18 + 4 * axis] + png[19 + 4 * axis]
                                                 : int.Parse(words[1 + axis]);
    return new Texture2D {
      name = Path.GetFileName(path), width = side(0), height = side(1),
      format = (TextureFormat)Enum.Parse(typeof(TextureFormat), words[3])
    };
  }

  static AssetImportContext RunImporter() {
    foreach (string path in Directory.GetFiles(".", "*", SearchOption.AllDirectories)) {
      AssetDatabase.FakeAssets[path.Substring(2)] = Asset(path.Substring(2));
    }
    if (words.Contains("gamma")) PlayerSettings.colorSpace = ColorSpace.Gamma;
    if (words.Contains("hdrp")) GraphicsSettings.currentRenderPipeline = new HDRenderPipelineAsset();
    var importer = new VatbakeImporter();
    if (words.Contains("by-itself")) importer = new VatbakeImporter { speed = 2, startTime = 3 };
    if (words.Contains("own-shader")) importer.shader = new Shader { name = "Own" };
    var context = new AssetImportContext { assetPath = words[0] };
    importer.OnImportAsset(context);
    return context;
  }

  // PATH WIDTH HEIGHT FORMAT [gamma] [hdrp] [own-shader] [by-itself]
  static object Import() {
    AssetImportContext context = RunImporter();
    VatbakePlayer player = ((GameObject)context.mainObject)?.GetComponent<VatbakePlayer>();
    Renderer bake = player?.bake;
    return new {
      log = context.FakeLog, needs = context.FakeNeeds, added = context.FakeAdded.Keys,
      place = bake?.transform.position, clips = player?.clips, playing = player?.enabled,
      more = player?.moreMeshes.Select(mesh => new {
        mesh.gameObject.name, active = mesh.gameObject.activeSelf, place = mesh.transform.position,
        shared = mesh.sharedMaterials.SequenceEqual(bake.sharedMaterials)
      }),
      materials = bake?.sharedMaterials.Select(made => new {
        made.name, shader = made.shader.name, instanced = made.enableInstancing,
        queue = made.renderQueue, values = made.FakeValues, keywords = made.FakeKeywords
      })
    };
  }

  // PATH WIDTH HEIGHT FORMAT, then each at:DISTANCE.
  static object Lods() {
    var player = ((GameObject)RunImporter().mainObject).GetComponent<VatbakePlayer>();
    var group = player.bake.GetComponent<LODGroup>();
    player.intact = player.gameObject;
    player.Play();
    Frames(2, player);
    var drawn = words.Where(word => word.StartsWith("at:")).Select(
        word => group.FakeDrawn(float.Parse(word.Substring(3), CultureInfo.InvariantCulture)));
    return new {
      center = group.localReferencePoint,
      drawn = drawn.Select(mesh => new {
        mesh.gameObject.name, shown = mesh.enabled && !mesh.forceRenderingOff,
        time = mesh.FakeValues["_VatbakeTime"], speed = mesh.FakeValues["_VatbakeSpeed"]
      })
    };
  }

  // PATH WIDTH HEIGHT FORMAT MODE, then the time of each frame.
  static object Hooks() {
    var player = ((GameObject)RunImporter().mainObject).GetComponent<VatbakePlayer>();
    player.mode = (VatbakeMode)Enum.Parse(typeof(VatbakeMode), words[4]);
    player.intact = player.gameObject;
    Transform socket = player.FindSocket("SOCKET_fire");
    Renderer fire = new GameObject("fire").AddComponent<MeshRenderer>();
    fire.transform.SetParent(socket, false);
    var fired = new List<VatbakeEvent>();
    player.onEvent.AddListener(fired.Add);
    player.Play();
    return words.Skip(5).Select(word => {
      fired.Clear();
      player.time = float.Parse(word, CultureInfo.InvariantCulture);
      Frames(1, player);
      return new { fired, socket.position, socket.localRotation, hidden = fire.forceRenderingOff };
    });
  }

  // PATH WIDTH HEIGHT FORMAT, then "next", a number of frames, or a clip to jump to.
  static object Stages() {
    var player = ((GameObject)RunImporter().mainObject).GetComponent<VatbakePlayer>();
    player.dust = new GameObject("dust").AddComponent<ParticleSystem>();
    var steps = words.Skip(4).Select(word => {
      int count;
      bool more = word != "next" || player.PlayNext();
      if (!int.TryParse(word, out count) && word != "next") player.JumpTo(word);
      Frames(Math.Max(count, 1), player);
      return new object[] { player.clip, more, player.bake.enabled, player.rubble.activeSelf,
                            player.dust.FakeEmitted.Count };
    }).ToArray();
    return new {
      steps, dust = player.dust.FakeEmitted, heap = player.rubble.GetComponent<MeshFilter>().sharedMesh.name,
      still = player.rubble.GetComponent<Renderer>().FakeValues,
      lods = player.lods.Select(lod => lod.enabled),
      hulls = player.rubble.GetComponentsInChildren<MeshCollider>(true).Select(hull => hull.convex)
    };
  }

  static VatbakePlayer Player() {
    var player = new GameObject("player").AddComponent<VatbakePlayer>();
    player.bake = new GameObject("bake").AddComponent<MeshRenderer>();
    player.bake.transform.SetParent(player.transform, false);
    return player;
  }

  // What the last player's bake is given in each frame. Frames are a quarter of a second apart.
  static List<object> Frames(int count, params VatbakePlayer[] players) {
    var frames = new List<object>();
    for (int i = 0; i < count; ++i) {
      foreach (VatbakePlayer player in players) Send(player, "LateUpdate");
      frames.Add(players.Last().bake.FakeValues);
    }
    return frames;
  }

  static object DelayAndCurve() {
    VatbakePlayer player = Player();
    player.delay = 0.5f;
    player.timeCurve.FakeShape = seconds => seconds * seconds;
    Send(player, "Start");
    List<object> frames = Frames(6, player);
    player.Play();
    return frames.Concat(Frames(1, player));
  }

  static object Swap() {
    VatbakePlayer player = Player();
    Renderer intact = new GameObject("intact").AddComponent<MeshRenderer>();
    player.transform.SetParent(intact.transform, false);
    player.intact = intact.gameObject;
    player.playOnStart = false;
    var shown = new List<object>();
    Action[] steps = { () => Send(player, "Start"), player.Play, player.Stop };
    foreach (Action step in steps) {
      step();
      Frames(2, player);
      shown.Add(new[] { intact, player.bake }.Select(r => r.enabled && !r.forceRenderingOff)
                    .ToArray());
    }
    return shown;
  }

  static object Props() {
    VatbakePlayer wall = Player(), lamp = Player(), bulb = Player();
    wall.props = new[] { null, wall, lamp };
    lamp.props = new[] { bulb, wall };
    wall.speed = 2;
    wall.mode = VatbakeMode.PingPong;
    lamp.delay = bulb.delay = 0.5f;
    bulb.origin = new Vector3(1, 2, 3);
    bulb.offset = new Vector3(10, 0, 0);
    foreach (VatbakePlayer player in new[] { wall, lamp, bulb }) Send(player, "Start");
    return new { frames = Frames(5, wall, lamp, bulb), place = bulb.bake.transform.position };
  }

  static VatbakePlayer Fox() {
    VatbakePlayer fox = Player();
    fox.clips = new[] { new VatbakeClip { name = "Walk", range = new Vector4(0, 20, 30, 1) },
                        new VatbakeClip { name = "Jump", range = new Vector4(20, 50, 30, 0) },
                        new VatbakeClip { name = "Run", range = new Vector4(70, 50, 30, 1) } };
    Send(fox, "Start");
    return fox;
  }

  // Each word is a number of frames, CLIP to play, or CLIP:SECONDS to fade.
  static object Clips() {
    VatbakePlayer fox = Fox(), saddle = Fox();
    fox.props = new[] { saddle };
    fox.moreMeshes = new Renderer[] { null, new GameObject("lod").AddComponent<MeshRenderer>() };
    var frames = new List<object>();
    foreach (string[] step in words.Select(word => word.Split(':'))) {
      int count;
      try {
        if (int.TryParse(step[0], out count)) frames.AddRange(Frames(count, fox));
        else if (step.Length == 1) fox.Play(step[0]);
        else fox.CrossFade(step[0], float.Parse(step[1], CultureInfo.InvariantCulture));
      } catch (ArgumentException problem) {
        return problem.Message;
      }
    }
    return new { frames, lod = fox.moreMeshes[1].FakeValues, prop = saddle.bake.FakeValues };
  }

  // Where a fox is after each frame. It walks 2 m a lap, and then fades to a jump on the spot.
  static object Travel() {
    VatbakePlayer fox = Fox();
    fox.clips[0].path = Enumerable.Range(0, 21).SelectMany(i => new[] { 0, 0, i / 10f }).ToArray();
    var places = new List<Vector3>();
    for (int i = 0; i < 7; ++i) {
      if (i == 4) fox.CrossFade("Jump", 0.5f);
      Frames(1, fox);
      places.Add(fox.transform.position);
    }
    return places;
  }

  static object Rewind() {
    VatbakePlayer player = Player();
    player.bake.FakeValues["_Theirs"] = 7;
    player.speed = 0;
    player.time = 3;
    Send(player, "Start");
    player.rewindTarget = new GameObject("hero").transform;
    var frames = new List<object>();
    foreach (float x in new[] { 4, 5 }) {
      player.rewindTarget.localPosition = new Vector3(x, 0, 0);
      frames.AddRange(Frames(1, player));
    }
    player.rewindTarget = null;
    return frames.Concat(Frames(1, player));
  }
}
