// Written by vatbake. MIT licence.
#include "VatBakePlayer.h"

#include "Components/StaticMeshComponent.h"
#include "Curves/CurveFloat.h"
#include "Engine/StaticMesh.h"
#include "Engine/StaticMeshSocket.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "Modules/ModuleManager.h"

IMPLEMENT_MODULE(FDefaultModuleImpl, VatBake)

DEFINE_LOG_CATEGORY_STATIC(LogVatBake, Log, All);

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
  Stop();
  HideIntact();
  Show(Bake);
  for (const FVatBakeEntry& Prop : Props) Show(Prop);
  UpdateMaterials();
  SetComponentTickEnabled(true);
}

void UVatBakePlayer::Stop() {
  for (const FShown& Item : Shown) {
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
  if (!GetWorld()->IsPaused()) Time += DeltaTime * Speed;
  UpdateMaterials();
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

  FShown& Item = Shown.AddDefaulted_GetRef();
  Item.Component = Component;
  Item.TimeCurve = Entry.TimeCurve.Get();
  Item.Delay = Entry.Delay;
}

void UVatBakePlayer::UpdateMaterials() {
  const bool bRewind = IsValid(RewindTarget);
  const FVector Center = bRewind ? RewindTarget->GetActorLocation() : FVector::ZeroVector;
  for (FShown& Item : Shown) {
    UStaticMeshComponent* Mesh = Item.Component.Get();
    if (!Mesh) continue;
    float Seconds = FMath::Max(Time - Item.Delay, 0.0f);
    if (Item.TimeCurve.IsValid()) Seconds = Item.TimeCurve->GetFloatValue(Seconds);
    Mesh->SetScalarParameterValueOnMaterials(TEXT("VatTime"), Seconds);
    Mesh->SetScalarParameterValueOnMaterials(TEXT("VatPreviousTime"),
                                             Item.PreviousSeconds.Get(Seconds));
    Mesh->SetScalarParameterValueOnMaterials(TEXT("VatMode"), static_cast<float>(Mode));
    Mesh->SetScalarParameterValueOnMaterials(TEXT("VatRewindNear"), RewindNear);
    Mesh->SetScalarParameterValueOnMaterials(TEXT("VatRewindFar"), bRewind ? RewindFar : 0.0f);
    Mesh->SetVectorParameterValueOnMaterials(TEXT("VatRewindCenter"), Center);
    Mesh->SetVectorParameterValueOnMaterials(TEXT("VatPreviousRewindCenter"),
                                             PreviousCenter.Get(Center));
    Item.PreviousSeconds = Seconds;
  }
  PreviousCenter = bRewind ? TOptional<FVector>(Center) : TOptional<FVector>();
}
