name: Release

on:
  push:
    tags: ['v[0-9]+.[0-9]+.[0-9]+']

permissions: {}

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: '20.20'
      - name: Compare the tag with the package's version
        run: |
          version="v$(node -p 'require("./package.json").version')"
          if [ "$GITHUB_REF_NAME" != "$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json says $version. Set the version, then tag again."
            exit 1
          fi
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # This also fails if the committed dist/, which the tag hands to users, is stale.
      - run: .ci/run
      - run: npm run package:azure -- ${PUBLISHER:+--publisher "$PUBLISHER"}
        env:
          PUBLISHER: ${{ vars.AZURE_PUBLISHER }}
      - uses: actions/upload-artifact@v4
        with:
          name: extension
          path: out/*.vsix
          if-no-files-found: error

  # Only this job may write, and it runs nothing of the project or its dependencies.
  publish:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v5
        with:
          name: extension
          path: out
      - name: Attach the extension to the release
        run: |
          if gh release view "$GITHUB_REF_NAME" > /dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" out/*.vsix --clobber
          else
            gh release create "$GITHUB_REF_NAME" out/*.vsix --verify-tag --generate-notes
          fi
      # A patch to an older line, or a re-run of an old release, must not take users back.
      - name: Move the major tag, if this is its newest version
        run: |
          major="${GITHUB_REF_NAME%%.*}"
          git fetch --force --tags
          newest="$(git tag --list --sort=version:refname | grep -E "^$major\.[0-9]+\.[0-9]+$" | tail -n 1)"
          if [ "$newest" = "$GITHUB_REF_NAME" ]; then
            git push --force origin "HEAD:refs/tags/$major"
          else
            echo "$major stays, since $newest is newer."
          fi
