// The attributes that the compiler knows, with their arguments. A `::` in a name is written `_` here.

#for NAME; PARAMETERS; DOC
# numthreads; x : int, y : int = 1, z : int = 1; The size of a thread group.
# NumThreads; x : int, y : int = 1, z : int = 1; The size of a thread group.
# shader; stage : String; Makes the function an entry point of this stage.
# Shader; stage : String; Makes the function an entry point of this stage.
# WaveSize; lanes : int; The number of lanes that a wave must have.
# maxvertexcount; count : int; The most vertices that a geometry shader emits.
# instance; count : int; How many times a geometry shader runs for each primitive.
# domain; domain : String; The kind of patch: `tri`, `quad` or `isoline`.
# partitioning; mode : String; How tessellation factors are rounded.
# outputtopology; topology : String; The primitives that the stage produces.
# outputcontrolpoints; count : int; How many control points a hull shader produces.
# patchconstantfunc; name : String; The function that computes a patch's constants.
# maxtessfactor; factor : float; The greatest tessellation factor.
# RootSignature; signature : String; The Direct3D root signature.
# unroll; count : int = 0; Asks the downstream compiler to unroll the loop.
# ForceUnroll; count : int = 0; Unrolls the loop.
# MaxIters; count : int; The most iterations that the loop runs, which reverse-mode differentiation must know.
# anyValueSize; bytes : int; The most bytes that a value of this interface holds.
# format; format : String; The texel format of a storage texture.
# vk_image_format; format : String; The texel format of a storage texture.
# vk_binding; binding : int, set : int = 0; The Vulkan binding and descriptor set.
# gl_binding; binding : int, set : int = 0; The Vulkan binding and descriptor set.
# vk_counter_binding; binding : int; The Vulkan binding of the buffer's counter.
# vk_location; location : int; The Vulkan location of a stage's input or output.
# vk_index; index : int; The index of an output for dual-source blending.
# vk_offset; offset : int; The byte offset of a field.
# vk_constant_id; id : int; Makes the constant a specialisation constant with this id.
# vk_input_attachment_index; index : int; The input attachment that a subpass input reads.
# vk_spirv_instruction; opcode : int, set : String = ""; The SPIR-V instruction that the function stands for.
# deprecated; message : String; Warns wherever the declaration is used.
# RemovedSince; version : int, message : String; Makes a use an error from this language version on.
# allow; diagnostic : String; Silences a warning.
# OverloadRank; rank : int; Prefers this overload to equally good ones of a lower rank.
# KnownBuiltin; name; Tells the compiler which built-in this is.
# COM; guid : String; Lays the interface out as a COM interface.
# DllImport; library : String, name : String = ""; Loads the function from a shared library.
# PyExport; name : String; The name of the type in generated Python bindings.
# RequirePrelude; target, text : String; Text that must come before the output for a target.
# require; capabilities; The capabilities that the declaration needs.
# Differentiable; order : int = 0; Lets the function be differentiated in both modes.
# BackwardDifferentiable; order : int = 0; Lets the function be differentiated in both modes.
# ForwardDerivative; function; The function that computes this one's forward derivative.
# BackwardDerivative; function; The function that computes this one's backward derivative.
# PrimalSubstitute; function; The function that is differentiated in place of this one.
# ForwardDerivativeOf; function; Makes this the forward derivative of another function.
# BackwardDerivativeOf; function; Makes this the backward derivative of another function.
# PrimalSubstituteOf; function; Makes this be differentiated in place of another function.
# DerivativeMember; member; The field of the differential type that holds this field's derivative.
# PreferRecompute; behavior : SideEffectBehavior = SideEffectBehavior.Warn; Runs the function again in the backward pass, in place of saving its result.
# __AttributeUsage; target : _AttributeTargets; Makes the struct an attribute for declarations of this kind.
# __primitive; row : String; Binds the declaration to a row of the table of primitives.
# __builtin_type; kind : String; Makes the struct a type of the intermediate representation.
# __implicit_conversion; cost : int = 0; Lets the constructor convert implicitly.
# __vulkanRayPayload; location : int = -1; Makes the global a ray payload.
# __vulkanCallablePayload; location : int = -1; Makes the global a callable shader's payload.
/// $DOC
attribute_syntax [$NAME($PARAMETERS)] : Attribute;
#end

#for NAMES; DOC
# mutating; Lets the method change `this`.
# nonmutating; Lets the setter be used on a value that cannot change.
# constref, __constref, __ref; Passes `this` by reference.
# ForceInline, __unsafeForceInlineEarly; Inlines every call of the function.
# noinline, noRefInline; Keeps the function out of line.
# loop, fastopt, allow_uav_condition; Asks the downstream compiler to keep the loop.
# branch, flatten, forcecase, call; Tells the downstream compiler how to compile the branch.
# Flags; Numbers the enum's cases 1, 2, 4 and so on.
# UnscopedEnum; Makes the enum's cases visible without its name.
# open, sealed; Whether other modules may inherit from the type.
# NoDiscard; Warns if the function's result is not used.
# ForwardDifferentiable; Lets the function be differentiated in forward mode.
# TreatAsDifferentiable, HasTrivialForwardDerivative; Counts the function as differentiable, with a derivative of zero.
# MaybeDifferentiable; Lets implementations of the requirement be differentiable or not.
# NoDiffThis; Keeps derivatives from flowing through `this`.
# PreferCheckpoint; Saves the function's result for the backward pass.
# vk_push_constant, push_constant; Passes the parameter as Vulkan push constants.
# vk_shader_record, shader_record; Reads the parameter from the shader binding table.
# vk_specialization_constant, SpecializationConstant; Makes the constant a specialisation constant.
# vk_aliased_pointer, vk_restrict_pointer; Whether other pointers may reach the same memory.
# earlydepthstencil, postdepthcoverage; Runs the depth and stencil tests before the fragment shader.
# DerivativeGroupQuad, DerivativeGroupLinear; How a compute shader's threads form quads for derivatives.
# MaximallyReconverges, QuadDerivatives, RequireFullQuads; Asks for stronger guarantees about which lanes run together.
# NonUniformReturn; Says that the result differs between threads.
# Shader64BitIndexing; Allows buffers of more than 4 GB.
# raypayload, payload; Marks the struct as a ray's or a mesh shader's payload.
# CudaKernel, CUDAKernel; Makes the function a CUDA kernel.
# CudaHost, CUDAHost; Makes the function a CUDA host function.
# CudaDeviceExport, CUDADeviceExport; Keeps the function in the CUDA output under its own name.
# AutoPyBindCUDA, TorchEntryPoint; Marks the function for Python bindings.
# DllExport; Exports the function from a shared library.
# Specialize; Specialises every use of the interface.
# disable_array_flattening; Keeps an array of stage inputs or outputs whole.
# spv_target_env_1_3; Asks for SPIR-V 1.3.
# ExperimentalModule; Marks the module as experimental.
# builtin, __readNone, __NoSideEffect, __AlwaysFoldIntoUseSiteAttribute, __extern; A hint about a built-in declaration.
# __NonCopyableType; Forbids copies of the type's values.
# __pointer_like; Lets members of the first generic argument be reached directly.
# __vulkanHitAttributes; Makes the global a hit's attributes.
#for NAME in $NAMES
/// $DOC
attribute_syntax [$NAME] : Attribute;
#end
#end

/// What a user-defined attribute may be put on.
enum _AttributeTargets { Struct, Var, Function, Param }

/// Whether `[PreferRecompute]` warns about a function with side effects.
enum SideEffectBehavior { Warn, Allow }
