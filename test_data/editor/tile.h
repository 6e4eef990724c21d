#define WORDS 16

static inline int pick(int *words, int index) { return words[index % WORDS]; }
