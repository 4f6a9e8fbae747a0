from askgate.caching import sized_cache


def test_a_cache_keeps_many_small_entries_and_few_large_ones():
    computed = []
    length = sized_cache(lambda values: computed.append(values[0]) or len(values))
    for number in [*range(1000), 0]:
        assert length((str(number),)) == 1
    assert len(computed) == 1000
    for number in range(300):
        assert length((str(number),) * 1000) == 1000
    assert length.cache_info().currsize < 40
