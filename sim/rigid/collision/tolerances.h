// Lengths inside the Bullet world, whose unit is the median piece's diameter. Bullet works in
// floats and its thresholds are absolute, so every model is rescaled to that unit.
#pragma once

namespace vatbake::sim::tolerance {

/// Hulls shrink by this. Exactly touching pieces would wedge each other, or burst apart.
inline constexpr float clearance = 0.001F;

/// Overlap that the solver leaves alone, so that resting contacts do not flicker.
inline constexpr float slop = 0.001F;

/// The solver stops early once an iteration changes no piece's step by this much.
inline constexpr float settled = 5e-5F;

/// Pieces this close get contacts even when they are not closing.
inline constexpr float near = 0.006F;

/// A pair that has moved less than this against each other keeps its contact points.
inline constexpr float unmoved = 0.002F;
inline constexpr float unmoved_in_draft = 0.02F;

/// A new contact point this close to an old one starts from the old one's impulse.
inline constexpr float same_point = 0.05F;

/// Overlapping hulls are held this far apart while their normal is found.
inline constexpr float standoff = 0.002F;

/// A piece can be stopped dead within a step. Those behind it then close at a share of its speed
/// that no velocity foretold, so they get contacts that much sooner.
inline constexpr float surprise = 0.08F;

/// A draft allows for only this share of that, and of how far a spin can swing a corner.
inline constexpr float caution_in_draft = 0.3F;

}  // namespace vatbake::sim::tolerance
