// cmp sets a flag bit for each channel, and a
// predicate lets only those channels run.
cmp (8|M0) (lt)f0.0 null:f r2:f 0.0:f
(f0.0) mov (8|M0) r3:f -r2:f
(~f0.0) mov (8|M0) r3:f r2:f
// With a condition, sel is a minimum.
sel (8|M0) (lt)f0.0 r3:f r3:f 1.0:f
