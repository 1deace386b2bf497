// Where layers are kept: in pages of memory or, once the budget has no more, of a scratch file.
//
// A pass empties the bins of one layer as it fills those of the next, so the two together take
// little more than the larger. The page that spills is one that will be needed late: of layers
// that are alike in that, from the newest.
#pragma once

#include <functional>
#include <optional>

#include "sweep/store/bin.hpp"
#include "sweep/store/page_pool.hpp"
#include "sweep/store/scratch_file.hpp"

namespace ktour {

using ByteSink = std::function<void(std::span<const std::byte>)>;

/// How layers are cut up.
struct Paging {
    /// The most bins that a layer has.
    std::size_t bins = 0;
    /// A power of two, and at least the system's page.
    Bytes page_size = 0;
    /// A block of so many bytes is large.
    Bytes large_block = 0;

    /// Each bin that is in use has a page that is partly filled, and cannot spill. A pass has two
    /// such layers, and the way back a third.
    static constexpr std::size_t layers_in_use = 3;
    [[nodiscard]] std::size_t least_pages() const { return layers_in_use * bins; }
};

/// When a layer will next be read. The later that is, the sooner it spills.
enum class Needed { late, soon, at_once };

/// Any thread may use it, but none may add to a bin while another reads or clears that bin. Nobody
/// holds its lock while waiting for the disk.
class Store final : public Cache {
public:
    /// The bins of one layer, from which the store may spill while they are enrolled.
    struct Bins {
        std::vector<Bin> all;
        /// Nothing may be added to one that is needed late.
        std::atomic<Needed> needed{Needed::soon};
        /// Where the next look for a page to spill begins, and whether there can be none.
        std::size_t next = 0;
        bool is_on_disk = false;
    };

    /// It is sure of the least pages. Throws OutOfReach.
    Store(Memory& memory, const Paging& paging, std::filesystem::path scratch);
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    ~Store() override;

    void enrol(Bins& bins);
    /// Clears them too.
    void withdraw(Bins& bins);

    /// Hands over so many bytes of a bin, in pieces. Throws Error if a page comes back from the
    /// disk changed.
    void stream(const Bin& bin, Bytes from, Bytes bytes, const ByteSink& sink);
    void clear(Bin& bin);

    [[nodiscard]] ScratchUse scratch_use() const { return file_.use(); }

    void give_back(Bytes bytes) override;
    /// Has all workers give its memory and its file back to the system, once it has no layers.
    void close(Arena& arena);

private:
    friend class BinWriter;
    class Reading;

    [[nodiscard]] Bytes page_size() const { return Bytes{1} << page_bits_; }
    [[nodiscard]] std::size_t pages_of(const Bin& bin) const {
        return (bin.bytes() + page_size() - 1) >> page_bits_;
    }
    [[nodiscard]] std::size_t bytes_of(const Bin& bin, std::size_t page) const {
        return std::min(page_size(), bin.bytes() - (page << page_bits_));
    }
    /// Gives a page its memory, unless another writer is quicker.
    std::byte* furnish(Page& page);
    /// Reads some pages from the first on, which lie side by side on the disk.
    void read_from_disk(const Bin& bin, std::size_t first, std::size_t end,
                        std::vector<std::byte>& buffer);

    /// Moves some pages to the disk. False if there is none that could go.
    bool spill();
    [[nodiscard]] Bin* begin_spill(Bins& bins, Bin::Spill& spill);
    void end_spill(Bin& bin, Bin::Spill& spill, bool written);

    Memory& memory_;
    const int page_bits_;
    const Bytes large_block_;
    PagePool pool_;
    ScratchFile file_;

    Mutex mutex_;
    /// The oldest first.
    std::vector<Bins*> layers_;
};

}  // namespace ktour
