#!/bin/sh
# Installs the last commit outside the checkout, from `npm pack` and from a git URL, and has each copy do the main job.
# Needs the npm registry, so `npm test` leaves it out. Run it as `npm run test:package`.
set -eu
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export npm_config_audit=false npm_config_fund=false npm_config_loglevel=error npm_config_prefer_offline=true

# better-sqlite3 takes the checkout's binding as a prebuilt one, which saves compiling it for each install.
sqlite=$checkout/node_modules/better-sqlite3
name=$(node -p "const { versions, platform, arch } = process;
  \`better-sqlite3-v\${require('$sqlite/package.json').version}-node-v\${versions.modules}-\${platform}-\${arch}.tar.gz\`")
tar -czf "$work/$name" -C "$sqlite" build/Release/better_sqlite3.node
export npm_config_better_sqlite3_local_prebuilds="$work"

git clone -q "$checkout" "$work/source"
ln -s "$checkout/node_modules" "$work/source/node_modules"
(cd "$work/source" && npm pack --pack-destination "$work" >/dev/null)

# From Node 22 on, no install script is needed.
npm install --global --prefix "$work/packed" --ignore-scripts="$(node -p 'process.versions.napi >= 10')" "$work"/toolscope-*.tgz
node "$checkout/test/package/use.js" "$work/packed/bin/toolscope"

mkdir "$work/project"
(cd "$work/project" && echo '{}' >package.json && npm install "git+file://$work/source")
node "$checkout/test/package/use.js" "$work/project/node_modules/.bin/toolscope"
