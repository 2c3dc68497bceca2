// The player's events and sockets. They keep the same time as vat_frame in vatbake.hlsl.
// Written by vatbake. MIT licence.
#include "Components/StaticMeshComponent.h"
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
