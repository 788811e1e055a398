#undef FIRST // warning: E15401
#pragma warning(push)
#pragma warning(disable: 15401)
#undef SECOND
#pragma warning(pop)
#pragma warning(suppress: 15401)
#undef THIRD
#undef FOURTH // warning: E15401
#pragma warning(once: 15401)
#undef FIFTH // warning: E15401
#undef SIXTH
#pragma warning(error: 15401)
#undef SEVENTH // error: E15401
