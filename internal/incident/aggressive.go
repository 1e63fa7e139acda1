package incident

// AggressiveAutovacuum is the kind of one that reads every page that is not frozen, as that to prevent wraparound does.
const AggressiveAutovacuum = "aggressive_autovacuum"
