#!/usr/bin/env bash
# Times whole commands beside vips, ffmpeg and ImageMagick, and prints a Markdown table.
# Usage: whole_commands.sh DIR, where DIR holds pier_20mp.jpg, dsilva_6mp.jpg and other JPEG photos.
set -euo pipefail
photos=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
pier=$photos/pier_20mp.jpg

# Each peer's cheapest recipe for a 1080x1350 canvas with a backdrop of sigma 27.
cat >by_ffmpeg <<'SCRIPT'
#!/bin/sh
exec ffmpeg -v error -y -i "$1" -q:v 2 -filter_complex \
  'scale=1080:1350:force_original_aspect_ratio=decrease,split[a][b];[a]scale=1080:1350:force_original_aspect_ratio=increase,crop=1080:1350,gblur=27[c];[c][b]overlay=(W-w)/2:(H-h)/2' \
  "out/$(basename "$1")"
SCRIPT
cat >by_vips <<'SCRIPT'
#!/bin/sh
t=out/$(basename "$1")
vips thumbnail "$1" "$t.photo.v" 1080 --height 1350
vips thumbnail "$t.photo.v" "$t.back.v" 1080 --height 1350 --crop centre
vips gaussblur "$t.back.v" "$t.soft.v" 27 --precision approximate
vips insert "$t.soft.v" "$t.photo.v" "$t[Q=90,subsample-mode=on]" 0 315
SCRIPT
cat >by_magick <<'SCRIPT'
#!/bin/sh
exec convert -define jpeg:size=2160x1440 "$1" -resize 1080x1350 \( +clone -resize 1080x1350^ -gravity center \
  -extent 1080x1350 -blur 0x27 \) +swap -composite -quality 90 "out/$(basename "$1")"
SCRIPT
chmod +x by_*

mkdir inputs
jpegs=("$photos"/*.jpg)
for k in $(seq 0 99); do cp "${jpegs[k % ${#jpegs[@]}]}" "inputs/$k.jpg"; done

# Prints one row: the job, then NAME COMMAND pairs.
row() {
  local job=$1 runs=$2 arguments=()
  shift 2
  while [ $# -gt 0 ]; do arguments+=(-n "$1" "$2") && shift 2; done
  hyperfine --style none --runs "$runs" --prepare 'rm -rf out; mkdir out' --export-csv times.csv "${arguments[@]}" 2>/dev/null
  awk -F, -v job="$job" 'NR == 2 { ours = $4 } NR > 2 { peers = peers sprintf(", %s %.0f", $1, $4 * 1000); if (!best || $4 < best) best = $4 }
    END { printf "| %s | %.0f | %s | %s |\n", job, ours * 1000, substr(peers, 3), best ? sprintf("%.2fx", best / ours) : "" }' times.csv
}

jpeg='[Q=90,subsample-mode=on]'
in_parallel="ls inputs/* | xargs -P $(nproc) -n 1"
printf '| Job | pixlathe, ms | Peers, ms | Ratio |\n|---|--:|---|--:|\n'
row 'start-up (`--version`)' 30 pixlathe 'pixlathe --version'
row 'square-blur to 1080x1350 JPEG' 7 pixlathe "pixlathe square-blur $pier --size 1080x1350 -o out/a.jpg" \
  ffmpeg "./by_ffmpeg $pier" vips "./by_vips $pier" ImageMagick "./by_magick $pier"
row 'gray to JPEG' 7 pixlathe "pixlathe gray $pier -o out/a.jpg" vips "vips colourspace $pier 'out/a.jpg$jpeg' b-w"
row 'blur sigma 5 to JPEG' 7 pixlathe "pixlathe blur $pier --sigma 5 -o out/a.jpg" vips "vips gaussblur $pier 'out/a.jpg$jpeg' 5"
row '6-megapixel JPEG to PNG' 5 pixlathe "pixlathe zoom $photos/dsilva_6mp.jpg --factor 1 -o out/a.png" \
  vips "vips copy $photos/dsilva_6mp.jpg out/a.png"
pixlathe zoom "$photos/dsilva_6mp.jpg" --factor 1 -o ours.png
sizes="The PNG takes $(wc -c <ours.png) bytes, and vips's $(wc -c <out/a.png)."
row 'square-blur on 100 photos' 1 pixlathe 'pixlathe square-blur inputs --size 1080x1350 --out-dir out' \
  ffmpeg "$in_parallel ./by_ffmpeg" vips "$in_parallel ./by_vips"
printf '\n%s\n' "$sizes"
