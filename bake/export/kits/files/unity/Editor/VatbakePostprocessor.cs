// Sets the import settings of a bake's mesh and textures. Other assets are left alone.
// Written by vatbake. MIT licence.
using System;
using System.IO;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEditor.Build;
using UnityEngine;

namespace Vatbake {

sealed class VatbakePostprocessor : AssetPostprocessor {
  const int LargestTexture = 16384;

  public override uint GetVersion() { return 3; }

  void OnPreprocessTexture() {
    string file = Path.GetFileName(assetPath);
    int end = file.LastIndexOf('_');
    VatbakeDescription bake = end < 0 ? null : Description(file.Substring(0, end));
    if (bake == null) return;

    var importer = (TextureImporter)assetImporter;
    if (file == bake.files.position || file == bake.files.rotation || file == bake.files.pieces ||
        file == bake.files.scale) {
      KeepExact(importer);
      SetFormat(importer, bake.precision == "byte"   ? TextureImporterFormat.RGBA32
                          : bake.precision == "half" ? TextureImporterFormat.RGBAHalf
                                                     : TextureImporterFormat.RGBAFloat);
    } else if (Array.Exists(bake.materials, surface => surface.normal_map == file)) {
      importer.textureType = TextureImporterType.NormalMap;
    } else if (Array.Exists(bake.materials, surface => surface.metallic_roughness_map == file)) {
      importer.textureType = TextureImporterType.Default;
      importer.sRGBTexture = false;
    } else if (Array.Exists(bake.materials,
                            surface => surface.base_color_map == file ||
                                       surface.emissive_map == file)) {
      // After a rebake, an image of the same name may have another use.
      importer.textureType = TextureImporterType.Default;
      importer.sRGBTexture = true;
    } else if (Array.Exists(bake.materials, surface => surface.occlusion_map == file)) {
      importer.textureType = TextureImporterType.Default;
      importer.sRGBTexture = false;
    }
  }

  // Left alone, Unity would rescale these to a power of two, and drop alpha by compressing them.
  static void KeepExact(TextureImporter importer) {
    importer.textureType = TextureImporterType.Default;
    importer.textureShape = TextureImporterShape.Texture2D;
    importer.sRGBTexture = false;
    importer.ignorePngGamma = true;
    importer.alphaSource = TextureImporterAlphaSource.FromInput;
    importer.alphaIsTransparency = false;
    importer.npotScale = TextureImporterNPOTScale.None;
    importer.mipmapEnabled = false;
    importer.filterMode = FilterMode.Point;
    importer.wrapMode = TextureWrapMode.Clamp;
  }

  // The Default tab takes only formats that every platform has, so the target gets an override too.
  // Asking the context for the target makes Unity import again when the target changes.
  void SetFormat(TextureImporter importer, TextureImporterFormat format) {
    bool universal =
        TextureImporter.IsDefaultPlatformTextureFormatValid(importer.textureType, format);
    SetPlatform(importer, importer.GetDefaultPlatformTextureSettings(),
                universal ? format : TextureImporterFormat.Automatic);

    BuildTarget target = context.selectedBuildTarget;
    BuildTargetGroup group = BuildPipeline.GetBuildTargetGroup(target);
    TextureImporterPlatformSettings own =
        importer.GetPlatformTextureSettings(NamedBuildTarget.FromBuildTargetGroup(group).TargetName);
    own.overridden =
        TextureImporter.IsPlatformTextureFormatValid(importer.textureType, target, format);
    SetPlatform(importer, own, own.overridden ? format : TextureImporterFormat.Automatic);
  }

  static void SetPlatform(TextureImporter importer, TextureImporterPlatformSettings settings,
                          TextureImporterFormat format) {
    settings.format = format;
    settings.textureCompression = TextureImporterCompression.Uncompressed;
    settings.maxTextureSize = LargestTexture;
    importer.SetPlatformTextureSettings(settings);
  }

  void OnPreprocessModel() {
    VatbakeDescription bake = MeshDescription();
    if (bake == null) return;
    var importer = (ModelImporter)assetImporter;
    // The textures are in metres, and expect Unity's usual change of axes.
    importer.globalScale = 1;
    importer.useFileScale = true;
    importer.bakeAxisConversion = false;
    // Each of these could change a vertex's piece, which is in UV set 1.
    importer.meshCompression = ModelImporterMeshCompression.Off;
    importer.weldVertices = false;
    importer.generateSecondaryUV = false;
    importer.swapUVChannels = false;
    // A build's Vertex Compression would round the bones' weights, but it skips a readable mesh.
    if (bake.mode == "bone") importer.isReadable = true;
    importer.importNormals = ModelImporterNormals.Import;
    // The prefab's materials find their slots by the names of these.
    importer.materialImportMode = ModelImporterMaterialImportMode.ImportViaMaterialDescription;
  }

  // With the bounds of the mesh at rest, pieces would be culled in mid-fall.
  void OnPostprocessModel(GameObject model) {
    VatbakeDescription bake = MeshDescription();
    if (bake == null || Path.GetFileName(assetPath) == bake.files.rubble) return;
    foreach (MeshFilter filter in model.GetComponentsInChildren<MeshFilter>(true)) {
      filter.sharedMesh.bounds = bake.Reach();
    }
  }

  VatbakeDescription MeshDescription() {
    string file = Path.GetFileName(assetPath);
    VatbakeDescription bake = Description(Path.GetFileNameWithoutExtension(file));
    if (bake != null && bake.files.mesh == file) return bake;
    bake = Description(Regex.Replace(file, @"_(mesh_\d+|lod\d+|rubble)\.fbx$", ""));
    if (bake == null) return null;
    bool listed = bake.files.rubble == file || Array.IndexOf(bake.more_meshes, file) >= 0 ||
                  Array.Exists(bake.lods, lod => lod.file == file);
    return listed ? bake : null;
  }

  VatbakeDescription Description(string id) {
    string path = VatbakeDescription.Beside(assetPath, id + ".vatbake");
    if (!File.Exists(VatbakeDescription.OnDisk(path))) return null;
    context.DependsOnSourceAsset(path);  // a rebake may change the bounds and not the mesh
    try {
      return VatbakeDescription.Read(path);
    } catch (InvalidDataException) {
      return null;  // VatbakeImporter reports it
    }
  }
}

}  // namespace Vatbake
