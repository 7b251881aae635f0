name: qtesla
description: Install qtesla, and verify signed files and folders with it
branding:
  icon: check-circle
  color: blue

# Each default is "unset", so that an empty value can be an error: a missing variable turns off no check.
inputs:
  version:
    description: The release to install. By default, the one that this action came with
    default: unset
  sha256:
    description: The digest of the release's SHA256SUMS, or of this runner's archive
    default: unset
  base-url:
    description: The folder of a mirror that holds the release's files
    default: unset
  files:
    description: Files, folders or patterns to verify, one to a line. By default, qtesla is only installed
    default: unset
  public-key:
    description: Files or folders of trusted keys, one to a line
    default: unset
  fingerprint:
    description: Trust only the keys with these fingerprints, one to a line
    default: unset
  policy:
    description: A TOML file that says whom to trust, in the place of public-key, fingerprint and threshold
    default: unset
  comment:
    description: The comment that the signatures must have, such as a version
    default: unset
  checksums:
    description: A signed sha256sum or sha512sum list to check the files against, or without files every entry
    default: unset
  manifest:
    description: A signed manifest to check the files against
    default: unset
  threshold:
    description: How many trusted keys must have signed. By default, one
    default: unset
  revoked:
    description: Files that list the fingerprints of revoked keys, one file to a line
    default: unset
  since:
    description: The earliest signed time to accept, as a date, an RFC 3339 time, or a span such as 90d
    default: unset
  exclude:
    description: Patterns of unsigned files to allow in a folder, as in .gitignore, one to a line
    default: unset

runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh"
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository || github.repository }}/releases/download
        ALL_INPUTS: ${{ toJSON(inputs) }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_PUBLIC_KEY: ${{ inputs.public-key }}
        INPUT_FINGERPRINT: ${{ inputs.fingerprint }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_CHECKSUMS: ${{ inputs.checksums }}
        INPUT_MANIFEST: ${{ inputs.manifest }}
        INPUT_THRESHOLD: ${{ inputs.threshold }}
        INPUT_REVOKED: ${{ inputs.revoked }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
