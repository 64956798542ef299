package assets

import "math"

// utmRanges lists the UTM systems on datums within about 2 m of WGS 84, from the EPSG Geodetic Parameter
// Dataset v10.076 (IOGP). firstZone is negative in the southern hemisphere.
var utmRanges = [...]struct{ firstCode, lastCode, firstZone int32 }{
	{2089, 2090, 38}, {2133, 2135, -58}, {2156, 2156, -59}, {2158, 2158, 29}, {2195, 2195, -2}, {2201, 2203, 18},
	{2955, 2957, 11}, {2958, 2962, 17}, {2972, 2972, 22}, {2975, 2975, -40}, {3006, 3006, 33}, {3036, 3037, -36},
	{3038, 3051, 26}, {3064, 3065, 32}, {3067, 3067, 35}, {3097, 3101, 51}, {3154, 3157, 7}, {3158, 3160, 14},
	{3169, 3171, -57}, {3178, 3189, 18}, {3296, 3299, -5}, {3313, 3313, 21}, {3343, 3345, 28}, {3372, 3373, 59},
	{3449, 3450, 17}, {3706, 3707, 59}, {3708, 3726, 1}, {3740, 3749, 10}, {3750, 3751, 4}, {3761, 3761, 22},
	{3767, 3768, 33}, {3890, 3892, 37}, {4037, 4038, 35}, {4061, 4063, -33}, {4082, 4083, 27}, {4467, 4467, 21},
	{4471, 4471, -38}, {4484, 4489, 11}, {4559, 4559, 20}, {5014, 5015, 25}, {5016, 5016, 28}, {5048, 5048, 35},
	{5355, 5355, -20}, {5356, 5356, -19}, {5357, 5357, -21}, {5361, 5361, -19}, {5362, 5362, -18}, {5382, 5383, -21},
	{5387, 5387, -18}, {5388, 5388, 17}, {5389, 5389, -19}, {5396, 5396, -26}, {5490, 5490, 20}, {5550, 5552, -54},
	{5629, 5629, -38}, {5644, 5644, -39}, {5700, 5700, -1}, {5836, 5836, 37}, {5837, 5837, 40}, {5839, 5839, -17},
	{6210, 6211, 23}, {6328, 6329, 59}, {6330, 6348, 1}, {6366, 6371, 11}, {6688, 6692, 51}, {6707, 6709, 32},
	{6732, 6735, -41}, {6736, 6737, -46}, {6738, 6738, -59}, {7074, 7081, -37}, {7374, 7376, 39}, {7791, 7793, 32},
	{7799, 7800, 34}, {7803, 7803, 34}, {7804, 7804, 34}, {7805, 7805, 36}, {7846, 7859, -46}, {7887, 7887, -30},
	{8455, 8456, -53}, {8682, 8682, 34}, {8687, 8687, 33}, {8836, 8840, 36}, {8903, 8903, -1}, {8909, 8910, 16},
	{8950, 8951, -18}, {9149, 9150, -18}, {9154, 9155, -18}, {9156, 9158, -32}, {9265, 9265, -19}, {9356, 9360, 36},
	{9391, 9391, 35}, {9476, 9482, 46}, {9487, 9494, -47}, {9709, 9709, 23}, {9712, 9712, 24}, {9713, 9713, 24},
	{9716, 9716, 34}, {9874, 9875, -57}, {20042, 20042, -12}, {20048, 20049, -18}, {22207, 22222, 7}, {22307, 22322, 7},
	{22407, 22422, 7}, {22607, 22622, 7}, {22707, 22722, 7}, {23866, 23872, 46}, {23877, 23884, -47}, {25828, 25838, 28},
	{26901, 26923, 1}, {28348, 28358, -48}, {31965, 31976, 11}, {31977, 31985, -17}, {31986, 31991, 17}, {31992, 32000, -17},
	{32601, 32660, 1}, {32701, 32760, -1},
}

// FindUTMZone returns the zone of an EPSG code for UTM on WGS 84, or on a datum within about 2 m of
// WGS 84, such as ETRS89 or NAD83. zone is 0 for any other code.
func FindUTMZone(epsg int) (zone int, isSouth bool) {
	for _, codes := range &utmRanges {
		if epsg >= int(codes.firstCode) && epsg <= int(codes.lastCode) {
			return int(max(codes.firstZone, -codes.firstZone)) + epsg - int(codes.firstCode), codes.firstZone < 0
		}
	}
	return 0, false
}

// utm is Krüger's series for the transverse Mercator, to the third order: a millimetre within a zone.
func utm(zone int, south bool, lon, lat float64) (easting, northing float64) {
	n := wgs84.flattening / (2 - wgs84.flattening)
	sin, cos := math.Sincos(lon - float64(6*zone-183)*radians)
	conformal := math.Sinh(wgs84.isometric(lat))
	along, across := math.Atan2(conformal, cos), math.Asinh(sin/math.Hypot(conformal, cos))
	x, y := across, along
	for i, alpha := range [...]float64{n/2 - 2*n*n/3 + 5*n*n*n/16, 13*n*n/48 - 3*n*n*n/5, 61 * n * n * n / 240} {
		order := float64(2 * (i + 1))
		x += alpha * math.Cos(order*along) * math.Sinh(order*across)
		y += alpha * math.Sin(order*along) * math.Cosh(order*across)
	}
	scale := 0.9996 * wgs84.radius / (1 + n) * (1 + n*n/4)
	easting, northing = 500e3+scale*x, scale*y
	if south {
		northing += 10e6
	}
	return easting, northing
}
