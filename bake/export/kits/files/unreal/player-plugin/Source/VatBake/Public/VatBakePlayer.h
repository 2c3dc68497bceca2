// Swaps an intact mesh for its bake and plays it.
// Written by vatbake. MIT licence.
#pragma once

#include "Components/SceneComponent.h"
#include "CoreMinimal.h"
#include "Engine/EngineTypes.h"
#include "VatBakeHooks.h"
#include "VatBakePlayer.generated.h"

class UCurveFloat;
class UMeshComponent;
class UStaticMesh;
class UStaticMeshComponent;

// In the order of the material's VatMode. Auto loops a clip that loops, and plays any other once.
UENUM(BlueprintType)
enum class EVatBakeMode : uint8 { Once, Loop, PingPong, Reverse, Auto };

USTRUCT(BlueprintType)
struct VATBAKE_API FVatBakeEntry {
  GENERATED_BODY()

  /** A mesh that vatbake_import.py made. */
  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  TObjectPtr<UStaticMesh> Mesh = nullptr;

  /** The name of the clip that Play starts. Empty is the first. */
  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  FString Clip;

  /** From the player to the origin of the model that was baked. */
  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  FTransform Offset;

  /**
   * Takes the bake's place once its last clip has ended. Left empty, it is the rubble that came
   * with the bake, if a packaged game has that. Setting it here makes sure that it is packaged.
   */
  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  TObjectPtr<UStaticMesh> Rubble = nullptr;

  /** Seconds from Play until this bake starts to move. */
  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  float Delay = 0.0f;

  /** From seconds after the delay to seconds of the bake. Without one they are equal. */
  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  TObjectPtr<UCurveFloat> TimeCurve = nullptr;
};

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FVatBakeEventSignature, const FVatBakeEvent&, Event);

/** Attach this to the intact mesh. */
UCLASS(ClassGroup = (Rendering), meta = (BlueprintSpawnableComponent))
class VATBAKE_API UVatBakePlayer : public USceneComponent {
  GENERATED_BODY()

 public:
  UVatBakePlayer();

  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  FVatBakeEntry Bake;

  /** More bakes that play with it. */
  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  TArray<FVatBakeEntry> Props;

  /** The actor's meshes with this component tag are hidden too. */
  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  FName IntactTag = TEXT("VatBakeIntact");

  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  bool bPlayOnBegin = false;

  /** Leaves hidden meshes solid, as for a bridge that rebuilds under the player. */
  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  bool bKeepCollision = false;

  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  EVatBakeMode Mode = EVatBakeMode::Auto;

  /** 0 pauses. */
  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  float Speed = 1.0f;

  /** Seconds since Play. Set it to seek. */
  UPROPERTY(Transient, VisibleInstanceOnly, BlueprintReadWrite, Category = "VatBake")
  float Time = 0.0f;

  /** Moves the actor along the clip's extracted root motion as it plays. */
  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  bool bFollowsRoot = true;

  /** Pieces near this actor go back to rest. */
  UPROPERTY(EditInstanceOnly, BlueprintReadWrite, Category = "VatBake")
  TObjectPtr<AActor> RewindTarget = nullptr;

  /** Centimetres within which a piece is at rest. */
  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  float RewindNear = 300.0f;

  /** Centimetres past which a piece plays as usual. 0 turns rewinding off. */
  UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "VatBake")
  float RewindFar = 1000.0f;

  /** Called as playback passes each event of the bake or a prop. Spawn your dust from it. */
  UPROPERTY(BlueprintAssignable, Category = "VatBake")
  FVatBakeEventSignature OnEvent;

  /** Hides the intact meshes and plays from the start. */
  UFUNCTION(BlueprintCallable, Category = "VatBake")
  void Play();

  /** Starts this clip in every playing bake that has it. False if none does. */
  UFUNCTION(BlueprintCallable, Category = "VatBake")
  bool PlayClip(const FString& Name, float FadeSeconds = 0.0f);

  /** Plays the first stage of damage, and at each later call the next. False if none is left. */
  UFUNCTION(BlueprintCallable, Category = "VatBake")
  bool PlayNext();

  /** Shows the end of a stage at once, and fires none of its events. False if there is none. */
  UFUNCTION(BlueprintCallable, Category = "VatBake")
  bool JumpTo(const FString& Name);

  /** Removes the bakes and brings the intact meshes back. */
  UFUNCTION(BlueprintCallable, Category = "VatBake")
  void Stop();

  /** Of the playing clip over the ground, in centimetres a second. */
  UFUNCTION(BlueprintPure, Category = "VatBake")
  float GetClipSpeed() const;

  // From Play to Stop, the bakes' sockets are this component's.
  bool DoesSocketExist(FName InSocketName) const override;
  FTransform GetSocketTransform(FName InSocketName,
                                ERelativeTransformSpace TransformSpace = RTS_World) const override;

  void BeginPlay() override;
  void EndPlay(const EEndPlayReason::Type Reason) override;
  void TickComponent(float DeltaTime, ELevelTick TickType,
                     FActorComponentTickFunction* TickFunction) override;

 private:
  struct FTrack {
    FLinearColor Clip = FLinearColor::Transparent;
    float Start = 0.0f;
    TOptional<float> PreviousSeconds;
  };

  struct FShown {
    TWeakObjectPtr<UStaticMeshComponent> Component;
    TWeakObjectPtr<UStaticMeshComponent> Rubble;
    TWeakObjectPtr<UCurveFloat> TimeCurve;
    FTrack Current;
    FTrack Next;
    float FadeSeconds = 0.0f;  // 0 while there is no fade
    float PreviousFade = 0.0f;
    FVatBakeHooks Hooks;
    float EventSeconds = 0.0f;  // of Next, when events were last fired
  };

  struct FHidden {
    TWeakObjectPtr<UMeshComponent> Component;
    bool bWasHidden = false;
    TOptional<ECollisionEnabled::Type> Collision;
  };

  void HideIntact();
  void Show(const FVatBakeEntry& Entry);
  float SecondsOf(const FShown& Item, const FTrack& Track) const;
  void UpdateClips(FShown& Item);
  void AddRubble(const FVatBakeEntry& Entry, FShown& Item);
  void UpdateRubble();
  void UpdateMaterials();
  void UpdateHooks();
  FVector RootOf(const FShown& Item, const FTrack& Track) const;  // in the bake's axes
  void AdvanceTime(float Seconds);
  TOptional<FTransform> FindPose(FName Name) const;  // in this component's space

  TArray<FShown> Shown;
  TArray<FHidden> Hidden;
  TOptional<FVector> PreviousCenter;
};
