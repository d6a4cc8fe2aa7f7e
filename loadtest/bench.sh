#!/usr/bin/env bash
# Measures workloads beside the yardstick Y, on a private PostgreSQL with default settings.
# Runs are interleaved and the medians printed, as only ratios from one run can be compared.
#
#   [ROUNDS=3] [RUN_SECONDS=10] loadtest/bench.sh [CASE...]
set -euo pipefail
cd "$(dirname "$0")/.."
rounds=${ROUNDS:-3} seconds=${RUN_SECONDS:-10}
cases=("$@")
((${#cases[@]})) || cases=(spread hot pair batch one-client three-replicas intent first-pins lemonway lemonway-200ms)
command -v pgbench >/dev/null || { echo "The yardstick needs pgbench, which comes with PostgreSQL." >&2; exit 1; }

work=$(mktemp -d)
processes=()
finish() {
  # Last started, first stopped: the replicas go before their database.
  for ((i = ${#processes[@]} - 1; i >= 0; i--)); do kill "${processes[i]}" 2>/dev/null && wait "${processes[i]}"; done
  rm -rf "$work"
}
trap 'set +e; finish' EXIT

# start NAME READY COMMAND... runs a command until the end, and waits for READY in its output.
start() {
  local log=$work/$1.log ready=$2
  shift 2
  "$@" >"$log" 2>&1 &
  processes+=($!)
  until grep -qs "$ready" "$log"; do
    kill -0 $! || { cat "$log" >&2; exit 1; }
    sleep 0.1
  done
}

start dev 'is ready' env -u DATABASE_URL bin/ledgerway dev --data "$work/data" --free-ports --no-seed
# shellcheck disable=SC1091
. "$work/data/env"
# The ledger's workloads get processes of their own, as in production.
ledgers=()
for n in 1 2 3; do
  start "ledger-$n" starting bin/ledgerway ledger --listen 127.0.0.1:0 --metrics-listen 127.0.0.1:0
  ledgers+=("http://$(sed -n 's/.*"listen":"\([^"]*\)".*/\1/p' "$work/ledger-$n.log")")
done
pgbench -q -i -s 1 "$DATABASE_URL" 2>/dev/null

measure() {
  local flags=(--ledger-url "${ledgers[0]}" --clients 64 --duration "${seconds}s") more
  case $1 in
    batch) more=(--workload batch --clients 4) ;;
    one-client) more=(--workload spread --clients 1) ;;
    sustained) more=(--workload spread --duration "$((6 * seconds))s") ;;
    three-replicas) more=(--workload spread --ledger-url "${ledgers[1]},${ledgers[2]}") ;;
    first-pins) more=(--workload intent --first-pins) ;;
    lemonway) more=(--workload lemonway --duration 120s) ;;
    lemonway-200ms) more=(--workload lemonway --provider-latency 200ms --duration 120s) ;;
    *) more=(--workload "$1") ;;
  esac
  bin/ledgerway-load bench "${flags[@]}" "${more[@]}" --json "$work/result.json" 2> >(grep -v " payments, " >&2) | sed "s/^[a-z]*/  $1/"
  for field in perSecond p50Ms p99Ms; do
    sed -n "s/^  \"$field\": \([0-9.]*\).*/\1/p" "$work/result.json" >>"$work/$1.$field"
  done
}

for ((round = 1; round <= rounds; round++)); do
  echo "Round $round of $rounds"
  pgbench -N -M prepared -c 16 -j 2 -T "$seconds" "$DATABASE_URL" 2>/dev/null | sed -n 's/^tps = \([0-9]*\).*/\1/p' |
    tee -a "$work/Y" | sed 's/.*/  Y: & a second/'
  for name in "${cases[@]}"; do measure "$name"; done
done

median() { sort -n "$work/$1" | sed -n "$(((rounds + 1) / 2))p"; }
printf '\n%-16s %10s %7s %9s %9s\n%-16s %10s\n' '' 'a second' 'x Y' 'p50 ms' 'p99 ms' Y "$(median Y)"
for name in "${cases[@]}"; do
  echo "$name $(median "$name.perSecond") $(median Y) $(median "$name.p50Ms") $(median "$name.p99Ms")" |
    LC_ALL=C awk '{ printf "%-16s %10.0f %7.2f %9.2f %9.2f\n", $1, $2, $2 / $3, $4, $5 }'
done
status=/proc/${processes[1]}/status
[[ ! -r $status ]] || awk '/VmHWM/ { printf "\nThe ledger peaked at %d MB resident.\n", $2 / 1024 }' "$status"
bin/ledgerway check
