from gradient_cases import op, real

op("RGBToHSV", real(1, 3, 4, 3, low=0, high=1), checks={"python": "it takes only float32"})
op("RGBToHSV", real(1, 2, 2, 3, low=0, high=1, dtype="float32"))
op("HSVToRGB", real(12, 3, low=0, high=1), checks={"python": "it has no rule"})
