# Sourced by the other scripts: the packages that they need, the system's by their Debian names.

drawing=(libegl1 libegl-mesa0 libgl1-mesa-dri)
windows=(libgl1 libglx-mesa0 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)
vulkan=(libvulkan1 mesa-vulkan-drivers)
clicking=(xvfb xdotool)
peers=(g++ time libgl1 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1 libxxf86vm1)

# Installs those that are missing on Debian and Ubuntu, and names them elsewhere.
need() {
  if ! command -v apt-get >/dev/null; then
    echo "This needs your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
}

# Installs Python packages in an environment of this name, and sets `venv` to its programs' folder.
python_with() {
  venv=${CARGO_TARGET_DIR:-target}/python-$1/bin
  [[ -x $venv/pip ]] || python3 -m venv "${venv%/bin}"
  "$venv/pip" install --quiet --disable-pip-version-check "${@:2}"
}

# Has rustup add those of Rust's targets that are missing.
need_rust_targets() {
  local target
  for target; do
    [[ -d $(rustc --print target-libdir --target "$target") ]] || rustup target add "$target"
  done
}
