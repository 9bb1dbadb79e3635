def popcount(word, ones):
    """Counting bits: shifts and masks, with no branch."""
    pairs = word - (word >> 1 & 0x55555555)
    nibbles = (pairs & 0x33333333) + (pairs >> 2 & 0x33333333)
    ones = (nibbles + (nibbles >> 4) & 0x0F0F0F0F) * 0x01010101 >> 24
