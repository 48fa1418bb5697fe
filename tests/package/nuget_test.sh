#!/usr/bin/env bash
# A new console project installs the NuGet packages from a folder, and runs a model.
#
# usage: nuget_test.sh installed    TensorFlow is that of the installed C++ package
#        nuget_test.sh packed       it comes from the runtime package
set -euo pipefail
shopt -s inherit_errexit
source "$(dirname "${BASH_SOURCE[0]}")/outside.sh"

scratch=$(make_scratch)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
projects=(Tenrill)
packages=(Tenrill)
variables=(HOME="$scratch" DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1)
if [[ $1 == packed ]]; then
  projects+=(Tenrill.Runtime)
  packages+=(Tenrill.Runtime.linux-x64)
  runtime=$scratch/console
else
  runtime="$(readlink "$BUILD/tests/package/scratch")/moved prefix"
  variables+=(TENRILL_LIBTENSORFLOW="$runtime")
fi
"$CHECKOUT/scripts/pack-dotnet.sh" "$BUILD" feed "${projects[@]}"

# An SDK that set-up put into the checkout would be hidden with it.
sdk=$(dirname "$(realpath "$(command -v dotnet)")")
if [[ $sdk == "$CHECKOUT"/* ]]; then cp -a "$sdk/../.." sdk && sdk=$scratch/sdk/lib/dotnet; fi
dotnet=(outside "${variables[@]}" PATH="$PATH" DOTNET_ROOT="$sdk" "$sdk/dotnet")
cat >nuget.config <<'XML'
<configuration><packageSources><clear /><add key="feed" value="feed" /></packageSources></configuration>
XML
for package in "${packages[@]}"; do "${dotnet[@]}" add console package "$package"; done
"${dotnet[@]}" build console --disable-build-servers
found=$("${dotnet[@]}" console/bin/Debug/net10.0/Console.dll)
[[ $found == "$runtime"/* ]] || fail "it used the runtime $found"

# Publishing for one platform puts all native files beside the program.
"${dotnet[@]}" publish console --disable-build-servers -r linux-x64 --no-self-contained -o console/published
found=$("${dotnet[@]}" console/published/Console.dll)
[[ $found == "$runtime"/* ]] || fail "once published, it used the runtime $found"
