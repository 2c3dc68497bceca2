// A bake's events and sockets. The properties are named as vatbake_import.py's JSON keys are.
// Written by vatbake. MIT licence.
#pragma once

#include "CoreMinimal.h"
#include "VatBakeHooks.generated.h"

UENUM(BlueprintType)
enum class EVatBakeEventKind : uint8 { Release, Impact };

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

USTRUCT()
struct FVatBakeHooks {
  GENERATED_BODY()

  UPROPERTY()
  TArray<FVatBakeEvent> Events;

  UPROPERTY()
  TArray<FVatBakeSocket> Sockets;
};
