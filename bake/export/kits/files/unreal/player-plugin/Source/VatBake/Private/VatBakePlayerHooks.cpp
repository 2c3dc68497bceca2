// The player's events, sockets and root motion.
// They keep the same time as vat_frame in vatbake.hlsl.
// Written by vatbake. MIT licence.
#include "Components/StaticMeshComponent.h"
#include "GameFramework/Actor.h"
#include "VatBakePlayer.h"

static float VatSpan(const FLinearColor& Clip) {
  return FMath::Max(Clip.G - 1.0f + Clip.A, 1e-6f);
}

static EVatBakeMode VatModeOf(const FLinearColor& Clip, EVatBakeMode Mode) {
  if (Mode != EVatBakeMode::Auto) return Mode;
  return Clip.A > 0.5f ? EVatBakeMode::Loop : EVatBakeMode::Once;
}

static float VatFrame(const FLinearColor& Clip, EVatBakeMode Mode, float Seconds) {
  const float Span = VatSpan(Clip);
  const float Frame = Seconds * Clip.B;
  if (Mode == EVatBakeMode::Loop) return FMath::Fmod(Frame, Span);
  if (Mode == EVatBakeMode::PingPong) {
    return Span - FMath::Abs(FMath::Fmod(Frame, 2.0f * Span) - Span);
  }
  if (Mode == EVatBakeMode::Reverse) return FMath::Max(Span - Frame, 0.0f);
  return FMath::Min(Frame, Span);
}

// How often playback has gone forward past Moment of the bake, after Seconds of the clip.
static float VatPasses(const FLinearColor& Clip, EVatBakeMode Mode, float Seconds, float Moment) {
  const float Span = VatSpan(Clip);
  const float Frame = Moment * Clip.B - Clip.R;
  if (Mode == EVatBakeMode::Reverse || Frame < 0.0f || Frame >= Clip.G) return 0.0f;
  const float Since = Seconds * Clip.B - FMath::Min(Frame, Span);
  if (Since <= 0.0f) return 0.0f;
  if (Mode == EVatBakeMode::Once) return 1.0f;
  return FMath::CeilToFloat(Since / (Mode == EVatBakeMode::Loop ? Span : 2.0f * Span));
}

static FTransform VatStoredPose(const FVatBakeSocket& Socket, float Frame) {
  const int32 At = 7 * static_cast<int32>(Frame);
  if (!Socket.Frames.IsValidIndex(At + 6)) return FTransform::Identity;
  const float* Pose = &Socket.Frames[At];
  return FTransform(FQuat(Pose[3], Pose[4], Pose[5], Pose[6]).GetNormalized(),
                    FVector(Pose[0], Pose[1], Pose[2]));
}

static FTransform VatPose(const FVatBakeSocket& Socket, const FLinearColor& Clip, float Frame) {
  const float Before = FMath::Min(FMath::FloorToFloat(Frame), Clip.G - 1.0f);
  const float After = Before + 1.0f < Clip.G ? Before + 1.0f : Before * (1.0f - Clip.A);
  FTransform Pose;
  Pose.Blend(VatStoredPose(Socket, Clip.R + Before), VatStoredPose(Socket, Clip.R + After),
             Frame - Before);
  return Pose;
}

static const FVatBakeTravel* VatTravelOf(const FVatBakeHooks& Hooks, const FLinearColor& Clip) {
  for (const FVatBakeTravel& Travel : Hooks.Travels) {
    if (Travel.First == FMath::RoundToInt(Clip.R)) return &Travel;
  }
  return nullptr;
}

static FVector VatPoint(const TArray<float>& Path, int32 Frame) {
  return FVector(Path[3 * Frame], Path[3 * Frame + 1], Path[3 * Frame + 2]);
}

float UVatBakePlayer::GetClipSpeed() const {
  if (Shown.Num() == 0) return 0.0f;
  const FVatBakeTravel* Travel = VatTravelOf(Shown[0].Hooks, Shown[0].Next.Clip);
  return Travel ? Travel->Speed : 0.0f;
}

FVector UVatBakePlayer::RootOf(const FShown& Item, const FTrack& Track) const {
  const FVatBakeTravel* Travel = VatTravelOf(Item.Hooks, Track.Clip);
  if (!Travel || Travel->Path.Num() < 6) return FVector::ZeroVector;
  const int32 Last = Travel->Path.Num() / 3 - 1;
  const EVatBakeMode How = VatModeOf(Track.Clip, Mode);
  const float Seconds = SecondsOf(Item, Track);
  const float Frame = VatFrame(Track.Clip, How, Seconds);
  const float Laps = How == EVatBakeMode::Loop
                         ? FMath::RoundToFloat((Seconds * Track.Clip.B - Frame) / Last)
                         : 0.0f;
  const int32 Before = FMath::Min(static_cast<int32>(Frame), Last - 1);
  return FMath::Lerp(VatPoint(Travel->Path, Before), VatPoint(Travel->Path, Before + 1),
                     Frame - Before) +
         VatPoint(Travel->Path, Last) * Laps;
}

void UVatBakePlayer::AdvanceTime(float Seconds) {
  if (!bFollowsRoot || Shown.Num() == 0 || !Shown[0].Component.IsValid()) {
    Time += Seconds;
    return;
  }
  const FShown& Item = Shown[0];
  const auto Root = [&] {
    return FMath::Lerp(RootOf(Item, Item.Current), RootOf(Item, Item.Next), Item.PreviousFade);
  };
  const FVector Before = Root();
  Time += Seconds;
  const FVector Move = Item.Component->GetComponentTransform().TransformVector(Root() - Before);
  if (!Move.IsZero()) GetOwner()->AddActorWorldOffset(Move);
}

TOptional<FTransform> UVatBakePlayer::FindPose(FName Name) const {
  if (Name.IsNone()) return {};
  const FString Wanted = Name.ToString();
  for (const FShown& Item : Shown) {
    for (const FVatBakeSocket& Socket : Item.Hooks.Sockets) {
      if (Socket.Name != Wanted || !Item.Component.IsValid()) continue;
      const FLinearColor& Clip = Item.Next.Clip;
      const float Frame = VatFrame(Clip, VatModeOf(Clip, Mode), SecondsOf(Item, Item.Next));
      return VatPose(Socket, Clip, Frame) * Item.Component->GetRelativeTransform();
    }
  }
  return {};
}

bool UVatBakePlayer::DoesSocketExist(FName InSocketName) const {
  return FindPose(InSocketName).IsSet();
}

FTransform UVatBakePlayer::GetSocketTransform(FName InSocketName,
                                              ERelativeTransformSpace TransformSpace) const {
  const FTransform Player = Super::GetSocketTransform(InSocketName, TransformSpace);
  const TOptional<FTransform> Pose = FindPose(InSocketName);
  return Pose.IsSet() ? Pose.GetValue() * Player : Player;
}

void UVatBakePlayer::UpdateHooks() {
  TArray<FVatBakeEvent> Due;
  for (FShown& Item : Shown) {
    if (!Item.Component.IsValid()) continue;
    const FLinearColor& Clip = Item.Next.Clip;
    const EVatBakeMode How = VatModeOf(Clip, Mode);
    const float Seconds = SecondsOf(Item, Item.Next);
    for (FVatBakeEvent Event : Item.Hooks.Events) {
      const float Before = VatPasses(Clip, How, Item.EventSeconds, Event.Time);
      if (VatPasses(Clip, How, Seconds, Event.Time) <= Before) continue;
      Event.Position = Item.Component->GetComponentTransform().TransformPosition(Event.Position);
      Event.Velocity = Item.Component->GetComponentTransform().TransformVector(Event.Velocity);
      Due.Add(Event);
    }
    Item.EventSeconds = Seconds;
  }
  UpdateChildTransforms();
  // Last, because a listener may call Play or Stop.
  for (const FVatBakeEvent& Event : Due) OnEvent.Broadcast(Event);
}
