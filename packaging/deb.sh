#!/usr/bin/env bash
# Builds the Debian package from an unpacked archive. scripts/dist calls it, and sets SOURCE_DATE_EPOCH.
# Usage: packaging/deb.sh FOLDER VERSION PACKAGE.deb
set -euo pipefail
cd "$1"
# In Debian a hyphen starts the packager's revision, and only ~ makes 0.2.0-rc.1 sort before 0.2.0.
version=$(echo "$2" | sed 's/^\([0-9.]*\)-/\1~/; s/-/./g')
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
share=$root/usr/share
doc=$share/doc/qtesla
# The project has no email address.
maintainer='The qtesla authors'

install -D qtesla "$root/usr/bin/qtesla"
install -D -m 644 -t "$share/man/man1" man/*
install -D -m 644 completions/qtesla.bash "$share/bash-completion/completions/qtesla"
install -D -m 644 -t "$share/zsh/vendor-completions" completions/_qtesla
install -D -m 644 -t "$share/fish/vendor_completions.d" completions/qtesla.fish
mkdir -p "$doc" "$share/lintian/overrides" "$root/DEBIAN"
cp -R LICENSE-* README.md CHANGELOG.md SECURITY.md docs notices "$doc"

cat - LICENSE-MIT > "$doc/copyright" << END
qtesla is under the Apache License 2.0, which is in /usr/share/common-licenses/Apache-2.0, or at
your option under the MIT licence below. The folder notices has the licences of the linked libraries.

END
cat > "$doc/changelog" << END
qtesla ($version) unstable; urgency=medium

  * Version $version. See CHANGELOG.md for the changes.

 -- $maintainer <>  $(date --rfc-email --utc --date "@$SOURCE_DATE_EPOCH")
END
gzip -9 -n "$doc/changelog" "$share"/man/man1/*
cat > "$share/lintian/overrides/qtesla" << END
# The program is static and position-independent, so it looks like a shared library.
qtesla: shared-library-lacks-prerequisites [usr/bin/qtesla]
END
cat > "$root/DEBIAN/control" << END
Package: qtesla
Version: $version
Architecture: amd64
Section: utils
Priority: optional
Maintainer: $maintainer
Installed-Size: $(find "$root/usr" -type f -printf '%s\n' | awk '{ total += int(($1 + 1023) / 1024) } END { print total }')
Description: sign and verify files and folders with qTESLA or ML-DSA
 qTESLA is a lattice-based, post-quantum signature scheme. It is not a
 standard. ML-DSA is a related scheme, standardized in FIPS 204.
END
(cd "$root" && find usr -type f | sort | xargs md5sum > DEBIAN/md5sums)
chmod -R u=rwX,go=rX "$root"
find "$root" -exec touch --date "@$SOURCE_DATE_EPOCH" {} +
dpkg-deb --root-owner-group -Zxz --threads-max=1 --build "$root" "$3" > /dev/null
