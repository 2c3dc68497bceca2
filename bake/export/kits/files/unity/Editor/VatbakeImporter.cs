// Imports ID.vatbake as a prefab that holds the bake's materials and a player.
// Written by vatbake. MIT licence.
using System;
using System.IO;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.Rendering;

namespace Vatbake {

// Late in the queue, after the shader, the textures and the mesh.
[ScriptedImporter(5, "vatbake", 3000)]
public sealed class VatbakeImporter : ScriptedImporter {
  const string LitName = "vatbake/Lit";
  const string LitFile = "VatbakeLit.shader";
  const string PackageFolder = "Packages/com.vatbake.kit/";

  [Tooltip("Your own shader or Shader Graph for the materials. With none, they use vatbake/Lit.")]
  public Shader shader;
  [Tooltip("With any speed but 0, the materials play by themselves, and the player is turned off.")]
  public float speed;
  [Tooltip("When the materials start to play by themselves, in seconds of the engine's clock.")]
  public float startTime;

  struct Part {
    public Mesh mesh;
    public Material[] materials;
  }

  public override void OnImportAsset(AssetImportContext context) {
    try {
      Import(context, VatbakeDescription.Read(context.assetPath));
    } catch (InvalidDataException problem) {
      context.LogImportError($"{context.assetPath}: {problem.Message}");
    }
  }

  void Import(AssetImportContext context, VatbakeDescription bake) {
    CheckProject(context, bake);
    Material[] materials = MakeMaterials(context, bake);
    // Everything that can fail comes before the first GameObject, which would be left behind.
    Part main = LoadPart(context, bake.files.mesh, materials);
    Part[] more = Array.ConvertAll(bake.more_meshes, file => LoadPart(context, file, materials));
    Part[] lods = Array.ConvertAll(bake.lods, lod => LoadPart(context, lod.file, materials));
    bool hasRubble = !string.IsNullOrEmpty(bake.files.rubble);
    Part heap = hasRubble ? LoadPart(context, bake.files.rubble, materials) : default(Part);

    // Scenes refer to these by their names, which must not change with a rebake.
    var root = new GameObject(bake.name);
    var player = root.AddComponent<VatbakePlayer>();
    player.enabled = speed == 0;
    player.bake = AddPart(main, "Bake", root.transform);
    player.moreMeshes = new Renderer[more.Length];
    for (int i = 0; i < more.Length; ++i) {
      player.moreMeshes[i] = AddPart(more[i], $"Mesh {i + 1}", player.bake.transform);
      player.moreMeshes[i].gameObject.SetActive(false);  // a LOD would draw over the main mesh
    }
    if (lods.Length > 0) AddLods(bake, lods, player);
    if (hasRubble) {
      player.rubble = AddPart(heap, "Rubble", player.bake.transform).gameObject;
      AddHulls(Load<GameObject>(context, bake.files.rubble), player.rubble);
      player.rubble.SetActive(false);
    }
    player.clips = Array.ConvertAll(bake.clips, clip => new VatbakeClip {
      name = clip.name, range = VatbakeDescription.ToVector4(clip.clip), speed = clip.speed,
      path = clip.path
    });
    player.events = Array.ConvertAll(bake.events, ToEvent);
    player.sockets = Array.ConvertAll(bake.sockets, socket => AddSocket(socket, player));
    player.origin = VatbakeDescription.ToVector3(bake.origin);
    player.bake.transform.localPosition = player.origin;
    context.AddObjectToAsset("prefab", root);
    context.SetMainObject(root);
  }

  void CheckProject(AssetImportContext context, VatbakeDescription bake) {
    if (PlayerSettings.colorSpace != ColorSpace.Linear && bake.precision != "byte") {
      context.LogImportWarning($"{context.assetPath}: In a Gamma project, Unity may alter the " +
                               "values of an EXR. Set Color Space to Linear in Player Settings.");
    }
    RenderPipelineAsset pipeline = GraphicsSettings.currentRenderPipeline;
    if (shader == null && pipeline != null && pipeline.GetType().Name == "HDRenderPipelineAsset") {
      context.LogImportWarning($"{context.assetPath}: {LitName} does not draw in HDRP. Make a " +
                               "Shader Graph with vatbake_graph.hlsl, and set it as the Shader.");
    }
  }

  // A LOD Group gives each level the share of the screen at which the next one takes over.
  static void AddLods(VatbakeDescription bake, Part[] parts, VatbakePlayer player) {
    // Shares end at 1, so for a larger one the group is measured by a smaller sphere.
    float shrink = Mathf.Min(1, 0.9f / bake.lods[0].screen_size);
    player.lods = new Renderer[parts.Length];
    var levels = new LOD[parts.Length + 1];
    Renderer nearer = player.bake;
    for (int i = 0; i < parts.Length; ++i) {
      levels[i] = new LOD(shrink * bake.lods[i].screen_size, new[] { nearer });
      nearer = player.lods[i] = AddPart(parts[i], $"LOD {i + 1}", player.bake.transform);
    }
    levels[parts.Length] = new LOD(0, new[] { nearer });  // never culled

    var group = player.bake.gameObject.AddComponent<LODGroup>();
    group.SetLODs(levels);  // first, because it measures the group by its longest side
    group.localReferencePoint = bake.Reach().center;
    group.size = shrink * bake.Reach().size.magnitude;
  }

  static VatbakeEvent ToEvent(VatbakeDescription.Event read) {
    return new VatbakeEvent {
      kind = (VatbakeEventKind)Enum.Parse(typeof(VatbakeEventKind), read.kind, true),
      time = read.time, position = VatbakeDescription.ToVector3(read.position),
      strength = read.strength, piece = read.piece,
      velocity = VatbakeDescription.ToVector3(read.velocity), size = read.size,
      material = read.material,
      color = new Color(read.color[0], read.color[1], read.color[2], 1).gamma
    };
  }

  static bool IsHull(Component part) { return part.gameObject.name.StartsWith("UCX_"); }

  static void AddHulls(GameObject model, GameObject rubble) {
    foreach (MeshFilter part in model.GetComponentsInChildren<MeshFilter>(true)) {
      if (!IsHull(part)) continue;
      var hull = rubble.AddComponent<MeshCollider>();
      hull.convex = true;
      hull.sharedMesh = part.sharedMesh;
    }
  }

  static VatbakeSocket AddSocket(VatbakeDescription.Socket read, VatbakePlayer player) {
    var socket = new VatbakeSocket { name = read.name, piece = read.piece, frames = read.frames };
    socket.transform = new GameObject(read.name).transform;
    socket.transform.SetParent(player.bake.transform, false);
    socket.Move(player.clips[0].range, 0);
    return socket;
  }

  // Unity may reorder a mesh's slots, so they are matched by name.
  static Part LoadPart(AssetImportContext context, string file, Material[] materials) {
    var parts = Load<GameObject>(context, file).GetComponentsInChildren<MeshRenderer>(true);
    MeshRenderer source = Array.Find(parts, part => !IsHull(part));
    Material[] slots = Array.ConvertAll(source.sharedMaterials, slot => {
      int index = slot == null ? -1 : Array.FindIndex(materials, made => made.name == slot.name);
      if (index >= 0) return materials[index];
      throw new InvalidDataException(
          $"{file} has a material that is not the bake's. Remove its remapping.");
    });
    return new Part { mesh = source.GetComponent<MeshFilter>().sharedMesh, materials = slots };
  }

  static Renderer AddPart(Part part, string name, Transform parent) {
    var child = new GameObject(name);
    child.transform.SetParent(parent, false);
    child.AddComponent<MeshFilter>().sharedMesh = part.mesh;
    Renderer added = child.AddComponent<MeshRenderer>();
    added.sharedMaterials = part.materials;
    return added;
  }

  Material[] MakeMaterials(AssetImportContext context, VatbakeDescription bake) {
    Shader chosen = ChooseShader(context);
    // In bytes, every image but the rotations has two for each frame, and one for their range.
    Func<int, int> stored = frames => bake.precision == "byte" ? 2 * frames + 1 : frames;
    Texture2D positions = LoadData(context, bake, bake.files.position, stored(bake.frames));
    Texture2D rotations = LoadData(context, bake, bake.files.rotation, bake.frames);
    Texture2D pieces = LoadData(context, bake, bake.files.pieces, stored(1));
    Texture2D scales = string.IsNullOrEmpty(bake.files.scale)
                           ? pieces
                           : LoadData(context, bake, bake.files.scale, stored(2 * bake.frames));
    Vector4 clip = VatbakeDescription.ToVector4(bake.clips[0].clip);

    return Array.ConvertAll(bake.materials, surface => {
      var material = new Material(chosen) { name = surface.name, enableInstancing = true };
      context.AddObjectToAsset("material " + surface.name, material);
      material.SetTexture("_VatbakePositions", positions);
      material.SetTexture("_VatbakeRotations", rotations);
      material.SetTexture("_VatbakePieces", pieces);
      material.SetTexture("_VatbakeScales", scales);
      material.SetVector("_VatbakeGrid", VatbakeDescription.ToVector4(bake.grid));
      material.SetVector("_VatbakeKind", new Vector4(bake.kind[0], bake.kind[1], 0, 0));
      material.SetVector("_VatbakeClip", clip);
      material.SetFloat("_VatbakeMode", (int)(clip.w > 0 ? VatbakeMode.Loop : VatbakeMode.Once));
      material.SetFloat("_VatbakeSpeed", speed);
      material.SetFloat("_VatbakeStartTime", startTime);
      material.SetFloat("_VertexColors", bake.vertex_colors ? 1 : 0);
      VatbakeSurface.Apply(surface, material, file => Load<Texture2D>(context, file));
      return material;
    });
  }

  Shader ChooseShader(AssetImportContext context) {
    if (shader != null) {
      context.DependsOnArtifact(AssetDatabase.GetAssetPath(shader));
      return shader;
    }
    // By path first, because a shader's name may not be known yet during the first import.
    string folder = context.assetPath.Substring(0, context.assetPath.LastIndexOf('/'));
    string beside = VatbakeDescription.Beside(folder, LitFile);
    foreach (string path in new[] { beside, PackageFolder + LitFile }) {
      context.DependsOnArtifact(path);
      var found = AssetDatabase.LoadAssetAtPath<Shader>(path);
      if (found != null) return found;
    }
    Shader lit = Shader.Find(LitName);
    if (lit != null) return lit;
    throw new InvalidDataException($"{LitFile} is missing. Copy the whole vatbake folder.");
  }

  // A project's import overrides or size limit can still spoil the data.
  static Texture2D LoadData(AssetImportContext context, VatbakeDescription bake, string file,
                            int frames) {
    var data = Load<Texture2D>(context, file);
    bool transposed = bake.grid[2] % 2 == 1;
    bool whole = (transposed ? data.height : data.width) >= bake.grid[0] &&
                 (transposed ? data.width : data.height) >= bake.grid[1] * frames;
    bool raw = bake.precision == "byte" ? data.format == TextureFormat.RGBA32
                                        : data.format == TextureFormat.RGBAFloat ||
                                              data.format == TextureFormat.RGBAHalf;
    if (bake.precision == "float" && data.format == TextureFormat.RGBAHalf) {
      context.LogImportWarning($"{context.assetPath}: This platform rounded {file} to half " +
                               "precision. Bake with --precision half, to check the error.");
    }
    if (whole && raw) return data;
    throw new InvalidDataException($"{file} was shrunk or compressed, to {data.width} x " +
                                   $"{data.height} {data.format}. Turn off what overrides it.");
  }

  static T Load<T>(AssetImportContext context, string file) where T : UnityEngine.Object {
    string path = VatbakeDescription.Beside(context.assetPath, file);
    context.DependsOnArtifact(path);  // import again when it changes or turns up
    T asset = AssetDatabase.LoadAssetAtPath<T>(path);
    if (asset != null) return asset;
    throw new InvalidDataException($"{file} is missing. Copy the bake's whole folder.");
  }
}

}  // namespace Vatbake
