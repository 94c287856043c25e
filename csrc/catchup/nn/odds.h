/* The exponential and the sigmoid, for turning logits into probabilities. */
#ifndef CATCHUP_NN_ODDS_H
#define CATCHUP_NN_ODDS_H

#include <stdint.h>
#include <string.h>

/* e to the power of a logit, within 0.2%. Unlike the library's, it is the same on any machine. */
static inline float fast_exp(float logit) {
    float exponent = 127 + logit * 1.442695f, power;
    int32_t bits;
    memcpy(&bits, &exponent, sizeof bits);
    /* From 2^-63 to 2^65. Comparing floats here would keep loops from running in vectors. */
    bits = bits < 0x42800000 ? 0x42800000 : bits > 0x43400000 ? 0x43400000 : bits;
    memcpy(&exponent, &bits, sizeof exponent);
    int32_t whole = (int32_t)exponent;
    float part = exponent - (float)whole;
    bits = whole << 23;
    memcpy(&power, &bits, sizeof power);
    return power * (1 + part * (0.695502f + part * (0.226270f + part * 0.078024f)));
}

static inline float sigmoid(float logit) { return 1 / (1 + fast_exp(-logit)); }

#endif
