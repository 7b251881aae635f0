name: qtesla
description: Install qtesla, and verify signed files and folders with it
branding:
  icon: check-circle
  color: blue

# Each default is "unset", so that an empty value is an error. A missing variable then cannot turn off a check.
inputs:
  version:
    description: The version of qtesla to install. The default is the action's own version
    default: unset
  sha256:
    description: The SHA-256 of the release's SHA256SUMS file, or of the archive for this runner
    default: unset
  base-url:
    description: The URL of a mirror folder that holds the release's files
    default: unset
  files:
    description: Files, folders or patterns to verify, one per line. Without this or checksums, the action only installs qtesla
    default: unset
  public-key:
    description: Trusted public key files, or folders of them, one per line
    default: unset
  fingerprint:
    description: Trust the keys with these fingerprints, one per line. Without public-key, the keys come from the signature files
    default: unset
  policy:
    description: A TOML policy file that lists the trusted keys and who must sign. Use it instead of public-key, fingerprint and threshold
    default: unset
  comment:
    description: Require this signed comment, such as a version
    default: unset
  checksums:
    description: A signed sha256sum or sha512sum list to check the files against. Without files, every entry is checked
    default: unset
  manifest:
    description: A signed manifest to check the files against
    default: unset
  threshold:
    description: The number of trusted keys that must have signed. The default is 1
    default: unset
  revoked:
    description: Files that list the fingerprints of revoked keys, one file per line
    default: unset
  since:
    description: Reject signatures older than this date, RFC 3339 time, or span such as 90d
    default: unset
  exclude:
    description: Skip unsigned files in a folder that match these .gitignore patterns, one per line
    default: unset
  ignore-missing:
    description: Set to true to skip the entries of a manifest or checksum list whose files are absent
    default: unset
  list-only:
    description: Set to true to check only the signature of a manifest or checksum list, and not the files that it lists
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
        INPUT_IGNORE_MISSING: ${{ inputs.ignore-missing }}
        INPUT_LIST_ONLY: ${{ inputs.list-only }}
