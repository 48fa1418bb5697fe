from gradient_cases import complex_, op, real

for name in ("Add", "AddV2", "Sub", "Mul"):
    op(name, real(2, 3), real(2, 3))
    op(name, real(2, 1, 3), real(4, 1))
    op(name, complex_(), complex_(3))
op("AddN", (real(3), real(3), real(3)))
op("Neg", real(3))
