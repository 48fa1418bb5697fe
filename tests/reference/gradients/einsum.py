from gradient_cases import complex_, op, real

for equation, *shapes in (
    ("ij,jk->ik", (2, 3), (3, 2)),
    ("ij,jk->ik", (2, 0), (0, 3)),
    (",i->i", (), (3,)),
    ("...ij,...jk->...ik", (2, 1, 2, 3), (3, 3, 2)),
    ("i...j,j...->...i", (2, 1, 3), (3, 2, 2)),
    ("ab,b...c->a...c", (2, 3), (3, 2, 1, 2)),
    ("a...bc,cd->...", (2, 2, 3, 2), (2, 3)),
    ("iij,jkk->ij", (2, 2, 3), (3, 2, 2)),
    ("ijk->kj", (2, 3, 2)),
    ("...ii->...i", (2, 3, 3)),
    ("ii->", (3, 3)),
    ("i->ii", (3,)),
):
    op("Einsum", tuple(real(*shape) for shape in shapes), equation=equation)
op("Einsum", (complex_(2, 2, 3), complex_(2, 3)), equation="bij,bj->bi")
op("Einsum", (complex_(2, 3),), equation="ij->j")
