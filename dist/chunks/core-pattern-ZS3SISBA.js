import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{b as i}from"./chunk-SO6S2HM7.js";import{a as r}from"./chunk-BFOVLYIF.js";import{a as o,b as t,e as n}from"./chunk-DA75J7ZY.js";import"./chunk-BKWOIJ37.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";var f="/run/dejafail",m=3e4,s=`set -eu
setting=$1 state=$2 folder=$3 ours=$4 lease=$5 pid=$6
mkdir -p "$state"
exec 9>"$state/lock"
flock 9
current=$(cat "$setting")
`,d=`${s}
mkdir -p "\${folder%/*}"
[ -e "$folder" ] || mkdir -m 1777 "$folder"
if [ -L "$folder" ] || [ ! -O "$folder" ]; then echo "$folder belongs to another user; remove it" >&2; exit 1; fi
if [ "$current" != "$ours" ]; then
  printf '%s\\n' "$current" >"$state/original"
  printf '%s\\n' "$ours" >"$setting"
fi
echo "$pid" >"$state/job.$lease"
`,p=`${s}
rm -f "$state/job.$lease"
for other in "$state"/job.*; do
  [ -e "$other" ] || continue
  [ ! -d "/proc/$(cat "$other")" ] || exit 0
  rm "$other"
done
if [ "$current" = "$ours" ] && [ -e "$state/original" ]; then cat "$state/original" >"$setting"; fi
rm -f "$state/original"
rmdir "$folder" 2>/dev/null || true
`;function g(){return`${t(r)}/core.%e.%p.%t`}async function a(e,{id:$,pid:c}){let u=[o,f,r].map(t),l=["sh","-c",e,"sh",...u,g(),$.replace(/\W/g,""),String(c)];return(await i(n(l),{timeoutMs:m})).problem}function P(e){return a(d,e)}function R(e){return a(p,e)}export{P as acquireCorePattern,g as ourCorePattern,R as releaseCorePattern};
