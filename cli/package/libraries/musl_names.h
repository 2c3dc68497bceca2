// Comes before each of musl's maths files, so that they compile with another C library's headers.
#pragma once

#include <math.h>

#undef __FP_FAST_FMA  // a fused multiply-add rounds differently, and not every processor has one
#define sqrt __builtin_sqrt  // MinGW's rounds twice
#define hidden
#define weak_alias(name, alias)

// glibc uses these names for things of its own.
#define __cos musl_cos
#define __cosl musl_cosl
#define __exp2f_data musl_exp2f_data
#define __exp_data musl_exp_data
#define __log2_data musl_log2_data
#define __log2f_data musl_log2f_data
#define __log_data musl_log_data
#define __logf_data musl_logf_data
#define __math_divzero musl_math_divzero
#define __math_divzerof musl_math_divzerof
#define __math_invalid musl_math_invalid
#define __math_invalidf musl_math_invalidf
#define __math_oflow musl_math_oflow
#define __math_oflowf musl_math_oflowf
#define __math_uflow musl_math_uflow
#define __math_uflowf musl_math_uflowf
#define __pow_log_data musl_pow_log_data
#define __powf_log2_data musl_powf_log2_data
#define __sin musl_sin
#define __sinl musl_sinl
#define __tan musl_tan
#define __tanl musl_tanl
