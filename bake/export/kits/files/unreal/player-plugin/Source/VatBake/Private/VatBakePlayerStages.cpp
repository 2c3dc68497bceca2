// The player's stages of damage, and its rubble.
// Written by vatbake. MIT licence.
#include "Components/StaticMeshComponent.h"
#include "Engine/CollisionProfile.h"
#include "Engine/StaticMesh.h"
#include "Engine/StaticMeshSocket.h"
#include "GameFramework/Actor.h"
#include "VatBakePlayer.h"

// The socket that lists the clip which starts where this one ends.
static const UStaticMeshSocket* VatStageAfter(const UStaticMesh* Mesh, const FLinearColor& Clip) {
  for (int32 Index = 0;; ++Index) {
    const UStaticMeshSocket* Socket =
        Mesh->FindSocket(FName(*FString::Printf(TEXT("VatClip%d"), Index)));
    if (!Socket || FMath::Abs(Socket->RelativeLocation.X - (Clip.R + Clip.G)) < 0.5) return Socket;
  }
}

bool UVatBakePlayer::PlayNext() {
  if (Shown.Num() == 0) {
    Play();
    return Shown.Num() > 0;
  }
  if (!Shown[0].Component.IsValid()) return false;
  const UStaticMeshSocket* Next =
      VatStageAfter(Shown[0].Component->GetStaticMesh(), Shown[0].Next.Clip);
  return Next && PlayClip(Next->Tag);
}

bool UVatBakePlayer::JumpTo(const FString& Name) {
  if (Shown.Num() == 0) Play();
  if (!PlayClip(Name)) return false;
  for (FShown& Item : Shown) {
    Item.Next.Start = Time - Item.Next.Clip.G / Item.Next.Clip.B;
    Item.Current = Item.Next;
    Item.EventSeconds = SecondsOf(Item, Item.Next);
  }
  return true;
}

// Its materials are the bake's, which leave it unmoved while their time is 0.
void UVatBakePlayer::AddRubble(const FVatBakeEntry& Entry, FShown& Item) {
  UStaticMesh* Mesh = Entry.Rubble;
  const UStaticMeshSocket* Named = Entry.Mesh->FindSocket(TEXT("VatRubble"));
  if (!Mesh && Named) Mesh = LoadObject<UStaticMesh>(nullptr, *Named->Tag);
  if (!Mesh) return;
  UStaticMeshComponent* Rubble = NewObject<UStaticMeshComponent>(GetOwner());
  Rubble->SetMobility(EComponentMobility::Movable);
  Rubble->SetStaticMesh(Mesh);
  Rubble->SetCollisionProfileName(UCollisionProfile::BlockAll_ProfileName);
  Rubble->SetCollisionEnabled(ECollisionEnabled::NoCollision);
  Rubble->SetVisibility(false);
  Rubble->SetupAttachment(Item.Component.Get());
  Rubble->RegisterComponent();
  Rubble->SetScalarParameterValueOnMaterials(TEXT("VatSpeed"), 0.0f);
  Item.Rubble = Rubble;
}

void UVatBakePlayer::UpdateRubble() {
  const bool bPlaysOnce = Mode == EVatBakeMode::Auto || Mode == EVatBakeMode::Once;
  for (const FShown& Item : Shown) {
    if (!Item.Rubble.IsValid() || !Item.Component.IsValid()) continue;
    const FLinearColor& Clip = Item.Next.Clip;
    const bool bOver = bPlaysOnce && !IsValid(RewindTarget) &&
                       SecondsOf(Item, Item.Next) * Clip.B >= Clip.G - 1.0f &&
                       !VatStageAfter(Item.Component->GetStaticMesh(), Clip);
    Item.Component->SetVisibility(!bOver);
    Item.Rubble->SetVisibility(bOver);
    Item.Rubble->SetCollisionEnabled(bOver ? ECollisionEnabled::QueryAndPhysics
                                           : ECollisionEnabled::NoCollision);
  }
}
