// Written by vatbake. MIT licence.
using UnrealBuildTool;

public class VatBake : ModuleRules {
  public VatBake(ReadOnlyTargetRules Target) : base(Target) {
    PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
    PublicDependencyModuleNames.AddRange(new string[] { "Core", "CoreUObject", "Engine" });
    PrivateDependencyModuleNames.AddRange(new string[] { "Json", "JsonUtilities" });
  }
}
