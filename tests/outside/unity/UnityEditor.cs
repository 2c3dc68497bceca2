// The part of UnityEditor that the kit uses. Settings start at values that would spoil a bake.
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor {

public enum TextureImporterType { Sprite, Default, NormalMap }
public enum TextureImporterShape { TextureCube, Texture2D }
public enum TextureImporterAlphaSource { None, FromInput }
public enum TextureImporterNPOTScale { ToNearest, None }
public enum TextureImporterCompression { Compressed, Uncompressed }
public enum TextureImporterFormat { Automatic, RGBA32, RGBAHalf, RGBAFloat }
public enum ModelImporterMeshCompression { High, Off }
public enum ModelImporterNormals { Calculate, Import }
public enum ModelImporterMaterialImportMode { None, ImportViaMaterialDescription }

public enum BuildTarget { StandaloneWindows64, iOS }
public enum BuildTargetGroup { Standalone, iOS }

public class BuildPipeline {
  public static BuildTargetGroup GetBuildTargetGroup(BuildTarget platform) =>
      (BuildTargetGroup)(int)platform;
}

public class AssetImporter : Object {}

public sealed class TextureImporterPlatformSettings {
  public string name;
  public bool overridden;
  public TextureImporterFormat format;
  public TextureImporterCompression textureCompression;
  public int maxTextureSize = 2048;
}

public sealed class TextureImporter : AssetImporter {
  public TextureImporterType textureType;
  public TextureImporterShape textureShape;
  public TextureImporterAlphaSource alphaSource;
  public TextureImporterNPOTScale npotScale;
  public bool sRGBTexture = true, alphaIsTransparency = true, mipmapEnabled = true;
  public bool ignorePngGamma;
  public FilterMode filterMode = FilterMode.Bilinear;
  public TextureWrapMode wrapMode;
  public Dictionary<string, TextureImporterPlatformSettings> FakePlatforms =
      new Dictionary<string, TextureImporterPlatformSettings>();

  // As in TextureImportValidFormats.cs, Default has what every target has. What each target has is
  // not public, so here iOS lacks RGBAFloat.
  public static bool IsPlatformTextureFormatValid(TextureImporterType type, BuildTarget target,
                                                  TextureImporterFormat format) =>
      target != BuildTarget.iOS || format != TextureImporterFormat.RGBAFloat;
  public static bool IsDefaultPlatformTextureFormatValid(TextureImporterType type,
                                                         TextureImporterFormat format) =>
      Enum.GetValues(typeof(BuildTarget)).Cast<BuildTarget>().All(
          target => IsPlatformTextureFormatValid(type, target, format));

  public TextureImporterPlatformSettings GetDefaultPlatformTextureSettings() =>
      GetPlatformTextureSettings("DefaultTexturePlatform");
  public TextureImporterPlatformSettings GetPlatformTextureSettings(string platform) =>
      new TextureImporterPlatformSettings { name = platform };
  public void SetPlatformTextureSettings(TextureImporterPlatformSettings platformSettings) =>
      FakePlatforms[platformSettings.name] = platformSettings;
}

public class ModelImporter : AssetImporter {
  public float globalScale = 100;
  public bool useFileScale, isReadable;
  public bool bakeAxisConversion = true, weldVertices = true;
  public bool generateSecondaryUV = true, swapUVChannels = true;
  public ModelImporterMeshCompression meshCompression;
  public ModelImporterNormals importNormals;
  public ModelImporterMaterialImportMode materialImportMode;
}

public class AssetPostprocessor {
  public string assetPath { get; set; }
  public AssetImporter assetImporter { get; set; }
  public AssetImporters.AssetImportContext context { get; set; }
  public virtual uint GetVersion() => 0;
}

public sealed class PlayerSettings { public static ColorSpace colorSpace = ColorSpace.Linear; }

public sealed class AssetDatabase {
  public static readonly Dictionary<string, Object> FakeAssets = new Dictionary<string, Object>();
  public static string GetAssetPath(Object assetObject) => "Assets/" + assetObject.name;
  public static T LoadAssetAtPath<T>(string assetPath) where T : Object =>
      FakeAssets.ContainsKey(assetPath) ? FakeAssets[assetPath] as T : null;
}

}  // namespace UnityEditor

namespace UnityEditor.Build {

public struct NamedBuildTarget {
  public string TargetName { get; private set; }
  public static NamedBuildTarget FromBuildTargetGroup(BuildTargetGroup group) =>
      new NamedBuildTarget { TargetName = group == BuildTargetGroup.iOS ? "iPhone" : "Standalone" };
}

}  // namespace UnityEditor.Build

namespace UnityEditor.AssetImporters {

public class AssetImportContext {
  public readonly List<string> FakeLog = new List<string>(), FakeNeeds = new List<string>();
  public readonly Dictionary<string, Object> FakeAdded = new Dictionary<string, Object>();
  public string assetPath { get; set; }
  public BuildTarget selectedBuildTarget { get; set; }
  public Object mainObject { get; private set; }
  public void SetMainObject(Object obj) => mainObject = obj;
  public void AddObjectToAsset(string identifier, Object obj) => FakeAdded.Add(identifier, obj);
  public void DependsOnArtifact(string path) => FakeNeeds.Add(path);
  public void DependsOnSourceAsset(string path) => FakeNeeds.Add(path);
  public void LogImportError(string msg, Object obj = null) => FakeLog.Add(msg);
  public void LogImportWarning(string msg, Object obj = null) => FakeLog.Add(msg);
}

public abstract class ScriptedImporter : AssetImporter {
  public abstract void OnImportAsset(AssetImportContext ctx);
}

public class ScriptedImporterAttribute : Attribute {
  public ScriptedImporterAttribute(int version, string ext, int importQueueOffset) {}
}

}  // namespace UnityEditor.AssetImporters
