# Sourced by the other scripts: the system packages that they need, by their Debian names.

drawing=(libegl1 libegl-mesa0 libgl1-mesa-dri)
windows=(libgl1 libglx-mesa0 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)
clicking=(xvfb xdotool)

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
