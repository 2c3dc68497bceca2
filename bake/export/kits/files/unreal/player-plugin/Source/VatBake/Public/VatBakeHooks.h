// A bake's events and sockets. The properties are named as vatbake_import.py's JSON keys are.
// Written by vatbake. MIT licence.
#pragma once

#include "CoreMinimal.h"
#include "VatBakeHooks.generated.h"

UENUM(BlueprintType)
enum class EVatBakeEventKind : uint8 { Release, Impact, Crack, Trail };

USTRUCT(BlueprintType)
struct VATBAKE_API FVatBakeEvent {
  GENERATED_BODY()

  UPROPERTY(BlueprintReadOnly, Category = "VatBake")
  EVatBakeEventKind Kind = EVatBakeEventKind::Release;

  /** Seconds of the bake. */
  UPROPERTY(BlueprintReadOnly, Category = "VatBake")
  float Time = 0.0f;

  /** In world space when the event fires. */
  UPROPERTY(BlueprintReadOnly, Category = "VatBake")
  FVector Position = FVector::ZeroVector;

  /** From 0 to 1. */
  UPROPERTY(BlueprintReadOnly, Category = "VatBake")
  float Strength = 0.0f;

  UPROPERTY(BlueprintReadOnly, Category = "VatBake")
  int32 Piece = 0;

  /** Of the piece, in centimetres a second, in the same space as Position. */
  UPROPERTY(BlueprintReadOnly, Category = "VatBake")
  FVector Velocity = FVector::ZeroVector;

  /** The piece's diameter, in centimetres. */
  UPROPERTY(BlueprintReadOnly, Category = "VatBake")
  float Size = 0.0f;

  /** What the piece is made of, such as stone or wood. */
  UPROPERTY(BlueprintReadOnly, Category = "VatBake")
  FName Material;

  UPROPERTY(BlueprintReadOnly, Category = "VatBake")
  FLinearColor Color = FLinearColor::Gray;
};

USTRUCT()
struct FVatBakeSocket {
  GENERATED_BODY()

  UPROPERTY()
  FString Name;

  UPROPERTY()
  int32 Piece = 0;

  /** A position and a quaternion for each frame of the bake. */
  UPROPERTY()
  TArray<float> Frames;
};

/** The root motion of a clip that travels. */
USTRUCT()
struct FVatBakeTravel {
  GENERATED_BODY()

  /** The clip's first frame. */
  UPROPERTY()
  int32 First = 0;

  /** Centimetres a second. */
  UPROPERTY()
  float Speed = 0.0f;

  /** A position for each frame, and one for a loop's end. Empty unless it was extracted. */
  UPROPERTY()
  TArray<float> Path;
};

USTRUCT()
struct FVatBakeHooks {
  GENERATED_BODY()

  UPROPERTY()
  TArray<FVatBakeEvent> Events;

  UPROPERTY()
  TArray<FVatBakeSocket> Sockets;

  UPROPERTY()
  TArray<FVatBakeTravel> Travels;
};
