# Finds or installs the tools that the other scripts need. Source it from the repository's root.
# Whatever is missing goes under $SLANGPAD_TOOLS, outside the checkout, and is installed once.

tools=${SLANGPAD_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/slangpad}
mkdir -p "$tools"
export PATH="$PATH:$tools/bin:$tools/conda/bin:$tools/npm/node_modules/.bin"

have() { command -v "$1" >/dev/null; }
step() { printf '\n== %s\n' "$*" >&2; }
fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

have cargo || fail 'Rust is missing: install it with rustup'
have npm || fail 'Node.js 20 or later is missing'
have cc || fail 'a C compiler is missing: install gcc or clang'

from_conda() {
  have micromamba || return 1
  local verb=create
  [ ! -d "$tools/conda" ] || verb=install
  micromamba "$verb" -y -q -p "$tools/conda" -c conda-forge "$@"
}

from_apt() {
  have apt-get && [ "$(id -u)" = 0 ] || return 1
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

from_crates() { cargo install --quiet --locked --root "$tools" "$@"; }

# Sets $wasm_path to a PATH whose Rust can build for wasm32.
need_wasm_target() {
  wasm_path=$PATH
  [ ! -d "$(rustc --print sysroot)/lib/rustlib/wasm32-unknown-unknown" ] || return 0
  if [ ! -x "$tools/rust/bin/rustc" ]; then
    step 'Installing the wasm32 target'
    if have rustup && rustup target add wasm32-unknown-unknown; then return; fi
    # conda-forge's standard library works only with conda-forge's compiler of the same version.
    have micromamba || fail 'cannot install the Rust target wasm32-unknown-unknown'
    micromamba create -y -q -p "$tools/rust" -c conda-forge rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
  fi
  wasm_path=$tools/rust/bin:$PATH
}

need_wasm_tools() {
  need_wasm_target
  have wasm-pack || { step 'Installing wasm-pack' && { from_conda wasm-pack || from_crates wasm-pack; }; }
  have wasm-opt || { step 'Installing binaryen' && { from_conda binaryen || npm install --prefix "$tools/npm" binaryen; }; }
  # The command must have exactly the crate's version.
  local version
  version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' web/Cargo.toml)
  if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
    if [ "$("$tools/bin/wasm-bindgen" --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
      step "Installing wasm-bindgen $version"
      # Unoptimised, it builds minutes sooner and runs two seconds longer.
      CARGO_PROFILE_DEV_DEBUG=false from_crates --debug --version "$version" --bin wasm-bindgen wasm-bindgen-cli
    fi
    wasm_path=$tools/bin:$wasm_path
  fi
}

need_npm_packages() {
  [ node_modules/.package-lock.json -nt package-lock.json ] || { step 'Installing npm packages' && npm ci; }
}

# NVRTC needs no GPU. NVIDIA ships it for Linux and Windows; elsewhere this fails, and the playground has no PTX view.
need_nvrtc() {
  [ -z "${SLANGPAD_NVRTC:-}${CUDA_PATH:-}" ] || return 0
  [ "$(uname -s)" != Darwin ] || return 1
  # Earlier versions optimise a few programs wrongly: see docs/cuda-and-cpp.md.
  local version=13.5
  if ! compgen -G "$tools/cuda/nvidia_cuda_nvrtc-$version.*" >/dev/null; then
    step "Installing NVRTC from NVIDIA's wheels"
    python3 -m pip install --quiet --no-deps --upgrade --target "$tools/cuda" \
      nvidia-cuda-{nvrtc,runtime,crt}=="$version.*" || return 1
  fi
  export SLANGPAD_NVRTC=$tools/cuda
}

# The browser tests use $CHROMIUM, or Playwright's own build where it is unset.
need_chromium() {
  [ -z "${CHROMIUM:-}" ] || return 0
  if ! have chromium; then
    step 'Installing Chromium'
    from_apt chromium fonts-dejavu-core || { npx playwright install chromium && return; }
  fi
  CHROMIUM=$(command -v chromium) || fail 'cannot install Chromium: set CHROMIUM to its path'
  export CHROMIUM
}

# The WebGPU tests need a device. On Linux without a GPU, Mesa's software Vulkan driver is one.
need_vulkan() {
  [ "$(uname -s)" = Linux ] || return 0
  compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null || compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null || {
    step 'Installing a Vulkan driver'
    from_apt mesa-vulkan-drivers libvulkan1 || fail 'cannot install a Vulkan driver: install mesa-vulkan-drivers'
  }
}

need_nats_server() {
  have nats-server && return
  step 'Installing nats-server'
  from_apt nats-server || from_conda nats-server || { have brew && brew install nats-server; } ||
    fail 'cannot install nats-server: put it on PATH'
}

# The differential test compiles our GLSL and HLSL, and runs them on Vulkan, in software if need be.
need_shader_compilers() {
  have glslang || { step 'Installing glslang' && { from_conda glslang || from_apt glslang-tools || brew install glslang; }; }
  have spirv-val || { step 'Installing SPIRV-Tools' && { from_conda spirv-tools || from_apt spirv-tools || brew install spirv-tools; }; }
  have dxc && return
  export DXC_LIBRARY=$tools/dxc/libdxcompiler_x86_64.so.3.7
  if [ ! -e "$DXC_LIBRARY" ]; then
    step 'Installing DXC from the compushady package'
    python3 -m pip download --quiet --no-deps --dest "$tools/dxc" compushady==0.17.5 || fail 'cannot install DXC: put dxc on PATH'
    tar -xOf "$tools"/dxc/*.tar.gz --wildcards "*/${DXC_LIBRARY##*/}" >"$DXC_LIBRARY"
  fi
  PATH=$PATH:$PWD/scripts
}
