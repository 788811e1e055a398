//! Rewrites that only the shading languages (HLSL, GLSL and WGSL) need.
