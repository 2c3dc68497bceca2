// Written by vatbake. MIT licence.
#include "VatBakePlayer.h"

#include "Components/StaticMeshComponent.h"
#include "Curves/CurveFloat.h"
#include "Engine/StaticMesh.h"
#include "Engine/StaticMeshSocket.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "JsonObjectConverter.h"
#include "Materials/MaterialInstanceDynamic.h"
#include "Modules/ModuleManager.h"

IMPLEMENT_MODULE(FDefaultModuleImpl, VatBake)

DEFINE_LOG_CATEGORY_STATIC(LogVatBake, Log, All);

// vatbake_import.py lists the clips as sockets. An empty name finds the first.
static TOptional<FLinearColor> FindVatClip(const UStaticMesh* Mesh, const FString& Name) {
  for (int32 Index = 0; Mesh; ++Index) {
    const UStaticMeshSocket* Socket =
        Mesh->FindSocket(FName(*FString::Printf(TEXT("VatClip%d"), Index)));
    if (!Socket) break;
    if (!Name.IsEmpty() && !Name.Equals(Socket->Tag, ESearchCase::CaseSensitive)) continue;
    const FVector3f Range(Socket->RelativeLocation);
    const float Loops = Socket->RelativeRotation.Roll > 0.5 ? 1.0f : 0.0f;
    return FLinearColor(Range.X, Range.Y, Range.Z, Loops);
  }
  return {};
}

// The component's own setter takes only three numbers.
static void SetVatColor(UStaticMeshComponent* Mesh, FName Name, const FLinearColor& Value) {
  for (int32 Slot = 0; Slot < Mesh->GetNumMaterials(); ++Slot) {
    UMaterialInstanceDynamic* Material = Mesh->CreateDynamicMaterialInstance(Slot);
    if (Material) Material->SetVectorParameterValue(Name, Value);
  }
}

UVatBakePlayer::UVatBakePlayer() {
  PrimaryComponentTick.bCanEverTick = true;
  PrimaryComponentTick.bStartWithTickEnabled = false;
  // In a pause the previous time must catch up, or the last motion vectors would stay.
  PrimaryComponentTick.bTickEvenWhenPaused = true;
  // After the rewind target has moved.
  PrimaryComponentTick.TickGroup = TG_PostPhysics;
}

void UVatBakePlayer::BeginPlay() {
  Super::BeginPlay();
  if (bPlayOnBegin) Play();
}

void UVatBakePlayer::EndPlay(const EEndPlayReason::Type Reason) {
  Stop();
  Super::EndPlay(Reason);
}

void UVatBakePlayer::Play() {
  if (!Bake.Mesh || !GetOwner()) {
    UE_LOG(LogVatBake, Warning, TEXT("%s needs an actor and a Bake mesh."), *GetPathName());
    return;
  }
  if (!FindVatClip(Bake.Mesh, Bake.Clip).IsSet()) {
    UE_LOG(LogVatBake, Warning, TEXT("%s has no clip '%s'."), *GetPathName(), *Bake.Clip);
    return;
  }
  Stop();
  HideIntact();
  Show(Bake);
  for (const FVatBakeEntry& Prop : Props) Show(Prop);
  UpdateMaterials();
  SetComponentTickEnabled(true);
}

bool UVatBakePlayer::PlayClip(const FString& Name, float FadeSeconds) {
  bool bFound = false;
  for (FShown& Item : Shown) {
    if (!Item.Component.IsValid()) continue;
    const TOptional<FLinearColor> Clip = FindVatClip(Item.Component->GetStaticMesh(), Name);
    if (!Clip.IsSet()) continue;
    bFound = true;
    // Only two clips mix, so a fade that is cut short keeps its stronger one.
    if (Item.PreviousFade > 0.5f) Item.Current = Item.Next;
    Item.Next = FTrack();
    Item.Next.Clip = Clip.GetValue();
    Item.Next.Start = Time;
    Item.EventSeconds = SecondsOf(Item, Item.Next);
    Item.FadeSeconds = FMath::Max(FadeSeconds, 0.0f);
    Item.PreviousFade = 0.0f;
    if (FadeSeconds <= 0.0f) Item.Current = Item.Next;
  }
  return bFound;
}

void UVatBakePlayer::Stop() {
  for (const FShown& Item : Shown) {
    if (Item.Rubble.IsValid()) Item.Rubble->DestroyComponent();
    if (Item.Component.IsValid()) Item.Component->DestroyComponent();
  }
  for (const FHidden& Item : Hidden) {
    if (!Item.Component.IsValid()) continue;
    Item.Component->SetHiddenInGame(Item.bWasHidden);
    if (Item.Collision.IsSet()) Item.Component->SetCollisionEnabled(Item.Collision.GetValue());
  }
  Shown.Reset();
  Hidden.Reset();
  PreviousCenter.Reset();
  Time = 0.0f;
  SetComponentTickEnabled(false);
}

void UVatBakePlayer::TickComponent(float DeltaTime, ELevelTick TickType,
                                   FActorComponentTickFunction* TickFunction) {
  Super::TickComponent(DeltaTime, TickType, TickFunction);
  if (!GetWorld()->IsPaused()) AdvanceTime(DeltaTime * Speed);
  UpdateMaterials();
  UpdateRubble();
  UpdateHooks();
}

void UVatBakePlayer::HideIntact() {
  TArray<UMeshComponent*> Meshes;
  GetOwner()->GetComponents(Meshes);
  for (UMeshComponent* Mesh : Meshes) {
    if (Mesh != GetAttachParent() && !Mesh->ComponentHasTag(IntactTag)) continue;
    FHidden& Item = Hidden.AddDefaulted_GetRef();
    Item.Component = Mesh;
    Item.bWasHidden = Mesh->bHiddenInGame != 0;
    Mesh->SetHiddenInGame(true);
    if (bKeepCollision) continue;
    Item.Collision = Mesh->GetCollisionEnabled();
    Mesh->SetCollisionEnabled(ECollisionEnabled::NoCollision);
  }
}

void UVatBakePlayer::Show(const FVatBakeEntry& Entry) {
  if (!Entry.Mesh) return;
  const TOptional<FLinearColor> Clip = FindVatClip(Entry.Mesh, Entry.Clip);
  if (!Clip.IsSet()) {
    UE_LOG(LogVatBake, Warning, TEXT("%s has no clip '%s'."), *Entry.Mesh->GetName(), *Entry.Clip);
    return;
  }
  // A model far from its origin was moved there to be baked.
  const UStaticMeshSocket* Origin = Entry.Mesh->FindSocket(TEXT("ModelOrigin"));
  const FTransform ToModel(Origin ? -Origin->RelativeLocation : FVector::ZeroVector);

  UStaticMeshComponent* Component = NewObject<UStaticMeshComponent>(GetOwner());
  Component->SetMobility(EComponentMobility::Movable);
  Component->SetStaticMesh(Entry.Mesh);
  Component->SetCollisionEnabled(ECollisionEnabled::NoCollision);
  Component->bEvaluateWorldPositionOffsetInRayTracing = true;
  Component->SetupAttachment(this);
  Component->SetRelativeTransform(ToModel * Entry.Offset);
  Component->RegisterComponent();
  // The player keeps the time, even if the material is set to play by itself.
  Component->SetScalarParameterValueOnMaterials(TEXT("VatSpeed"), 0.0f);

  FShown& Item = Shown.AddDefaulted_GetRef();
  Item.Component = Component;
  Item.TimeCurve = Entry.TimeCurve.Get();
  Item.Current.Clip = Clip.GetValue();
  Item.Current.Start = Entry.Delay;
  Item.Next = Item.Current;
  Item.EventSeconds = SecondsOf(Item, Item.Next);
  AddRubble(Entry, Item);

  const UStaticMeshSocket* Hooks = Entry.Mesh->FindSocket(TEXT("VatHooks"));
  if (Hooks && !FJsonObjectConverter::JsonObjectStringToUStruct(Hooks->Tag, &Item.Hooks, 0, 0)) {
    UE_LOG(LogVatBake, Warning, TEXT("%s has a damaged VatHooks socket. Import it again."),
           *Entry.Mesh->GetName());
  }
}

float UVatBakePlayer::SecondsOf(const FShown& Item, const FTrack& Track) const {
  const float Seconds = FMath::Max(Time - Track.Start, 0.0f);
  if (!Item.TimeCurve.IsValid()) return Seconds;
  // To the material, a negative time is one that is not set.
  return FMath::Max(Item.TimeCurve->GetFloatValue(Seconds), 0.0f);
}

void UVatBakePlayer::UpdateClips(FShown& Item) {
  // A tick after the fade's end, when the motion vectors no longer need the old clip.
  if (Item.PreviousFade >= 1.0f) {
    Item.Current = Item.Next;
    Item.FadeSeconds = 0.0f;
    Item.PreviousFade = 0.0f;
  }
  const float Seconds = SecondsOf(Item, Item.Current);
  const float NextSeconds = SecondsOf(Item, Item.Next);
  const float Fade = Item.FadeSeconds > 0.0f
                         ? FMath::Clamp((Time - Item.Next.Start) / Item.FadeSeconds, 0.0f, 1.0f)
                         : 0.0f;
  UStaticMeshComponent* Mesh = Item.Component.Get();
  SetVatColor(Mesh, TEXT("VatClip"), Item.Current.Clip);
  SetVatColor(Mesh, TEXT("VatNextClip"), Item.Next.Clip);
  Mesh->SetScalarParameterValueOnMaterials(TEXT("VatTime"), Seconds);
  Mesh->SetScalarParameterValueOnMaterials(TEXT("VatPreviousTime"),
                                           Item.Current.PreviousSeconds.Get(Seconds));
  Mesh->SetScalarParameterValueOnMaterials(TEXT("VatNextTime"), NextSeconds);
  Mesh->SetScalarParameterValueOnMaterials(TEXT("VatPreviousNextTime"),
                                           Item.Next.PreviousSeconds.Get(NextSeconds));
  Mesh->SetScalarParameterValueOnMaterials(TEXT("VatFade"), Fade);
  Mesh->SetScalarParameterValueOnMaterials(TEXT("VatPreviousFade"), Item.PreviousFade);
  Item.Current.PreviousSeconds = Seconds;
  Item.Next.PreviousSeconds = NextSeconds;
  Item.PreviousFade = Fade;
}

void UVatBakePlayer::UpdateMaterials() {
  const float ModeNumber = Mode == EVatBakeMode::Auto ? -1.0f : static_cast<float>(Mode);
  const bool bRewind = IsValid(RewindTarget);
  const FVector Center = bRewind ? RewindTarget->GetActorLocation() : FVector::ZeroVector;
  for (FShown& Item : Shown) {
    UStaticMeshComponent* Mesh = Item.Component.Get();
    if (!Mesh) continue;
    UpdateClips(Item);
    Mesh->SetScalarParameterValueOnMaterials(TEXT("VatMode"), ModeNumber);
    Mesh->SetScalarParameterValueOnMaterials(TEXT("VatRewindNear"), RewindNear);
    Mesh->SetScalarParameterValueOnMaterials(TEXT("VatRewindFar"), bRewind ? RewindFar : 0.0f);
    Mesh->SetVectorParameterValueOnMaterials(TEXT("VatRewindCenter"), Center);
    Mesh->SetVectorParameterValueOnMaterials(TEXT("VatPreviousRewindCenter"),
                                             PreviousCenter.Get(Center));
  }
  PreviousCenter = bRewind ? TOptional<FVector>(Center) : TOptional<FVector>();
}
