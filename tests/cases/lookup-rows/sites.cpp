#define COUNT_STORE() profile("store", 1); profile("any", 1)
#  define PROFILE_IF(label, test) bool hit = (test); profile(label, hit); if (hit)

FIELD(const uint16_t, ArrayOf(Int16), Sites[Last + 1], Constant(Values))

struct Record {
    SiteId Sites = 0;
    std::array<unsigned, llvm::Last + 1> Counts;
    uint32_t (*getSites)(const void *Owner, uint32_t Kind);
    Record(SiteId Sites) : Sites(Sites), Counts({{0}}) {}
    bool operator==(const Record &Other) const { return Sites == Other.Sites; }
    std::vector<Frame> operator()(SiteId Sites) { return convert(Sites); }
    bool add(const prof::SiteId Sites, const Stack &Frames);
};

VISIBILITY INLINE
uint32_t headerSize(uint32_t Sites) {
    return sizeof(uint8_t) * Sites;
}

void Profiler::Optimize(Function* function, const char* reason) {
    ASSERT(function->IsReady());
    Print(" 0x%" PRIxPTR, reinterpret_cast<intptr_t>(function->address()));
    for (const auto &[Sites, Frames] : llvm::reverse(Stacks)) {
        Function* function = Function::cast(frame->function());
        samples[count++] = function;
    }
}
