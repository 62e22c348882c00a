/* The whole method, from the headers that `metaballs brush` and `metaballs paths` write.
   Prints one byte for each pixel of each frame: how many thresholds it reaches. */
#include <stdio.h>
#include <string.h>

#include "brush.h"
#include "paths.h"

static uint8_t buffer[METABALLS_HEIGHT][METABALLS_WIDTH];

static void stamp(const int x, const int y, const int sign) {
    for (int j = 0; j < METABALLS_BRUSH_HEIGHT; j++)
        for (int i = 0; i < METABALLS_BRUSH_WIDTH; i++) {
            int row = y - METABALLS_BRUSH_HEIGHT / 2 + j, column = x - METABALLS_BRUSH_WIDTH / 2 + i;
            if (row < 0 || row >= METABALLS_HEIGHT || column < 0 || column >= METABALLS_WIDTH) continue;
            int sum = buffer[row][column] + sign * metaballs_brush[j][i];
            buffer[row][column] = sum > 255 ? 255 : sum < 0 ? 0 : sum;
        }
}

static void step(long frame) {
    if (frame < 0 && !METABALLS_LOOP) return;
    frame = (frame % METABALLS_FRAMES + METABALLS_FRAMES) % METABALLS_FRAMES;
    for (uint8_t *value = *buffer; value < *buffer + sizeof buffer; value++) *value = metaballs_decay[*value];
    for (int sign = 1; sign >= -1; sign -= 2) /* negative balls come last */
        for (int ball = 0; ball < METABALLS_BALLS; ball++)
            if (metaballs_signs[ball] == sign)
                stamp(metaballs_paths[frame][ball][0], metaballs_paths[frame][ball][1], sign);
}

int main(void) {
    for (long frame = 0; frame < METABALLS_FRAMES; frame++) {
        if (frame % METABALLS_REBUILD_EVERY == 0) { /* only needed to match a render to the last pixel */
            memset(buffer, 0, sizeof buffer);
            for (long earlier = frame - METABALLS_WARM_UP; earlier < frame; earlier++) step(earlier);
        }
        step(frame);
        for (uint8_t *value = *buffer; value < *buffer + sizeof buffer; value++) {
            int band = 0;
            while (band < METABALLS_THRESHOLDS && *value >= metaballs_thresholds[band]) band++;
            putchar(band);
        }
    }
}
