// Printing to the playground's output. `printf` itself is in the core module.

/// A type that can be printed.
interface IPrintf {}

#for TYPE in int, uint, float, String
extension $TYPE : IPrintf {}
#end

/// Writes formatted text, as C's `printf` does.
[__primitive("printf")] void print<each T : IPrintf>(NativeString format, expand each T values);
