package sledsched

import "runtime/debug"

// version is set by the linker in a release build.
var version string

// Version is the release that the program was built from.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
