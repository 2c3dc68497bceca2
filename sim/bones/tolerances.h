// The chain solver's tolerances and strengths. Each is relative to a chain's own length and mass,
// so a rig behaves the same at any scale.
#pragma once

namespace vatbake::sim {

inline constexpr double length_tolerance = 2e-6;   // chain lengths, of a joint or a pin
inline constexpr double contact_tolerance = 3e-7;  // chain lengths
inline constexpr double stalled_contact = 10;      // times that, once the iterations are spent
inline constexpr double angle_tolerance = 8e-5;    // rad
inline constexpr double search_margin = 0.02;  // chain lengths within which a contact is watched

// The weights of hard terms, in chain masses or inertias. More converges in fewer rounds, but two
// contacts that disagree slightly then fight harder.
inline constexpr double joint_weight = 1e6;
inline constexpr double limit_weight = 1e5;
inline constexpr double contact_weight = 1e4;

inline constexpr double recovery_speed = 3;     // rad/s, out of an overlap or back to a limit
inline constexpr double slipping_speed = 1e-3;  // chain lengths a second; below it, friction fades

// A contact is soft if it starts a step this deep, or if it would have to push harder than this.
inline constexpr double soft_depth = 1e-3;        // chain lengths
inline constexpr double strongest_contact = 2e4;  // chain lengths a second squared
inline constexpr double soft_damping = 2000;      // 1/s; more gives way less
inline constexpr double soft_time = 0.02;         // s, in which it undoes most of a small overlap

}  // namespace vatbake::sim
