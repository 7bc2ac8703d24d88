#pragma once

#include <functional>
#include <map>
#include <memory>

#include "simulator/machine/observer.h"
#include "simulator/runtime/guest.h"

namespace warpschool::runtime {

// The bytes of global memory that one launch reads, writes and updates atomically.
class Footprint final : public machine::Observer {
 public:
  // Returns whether it wants more runs of this allocation and kind.
  using Visit = std::function<bool(const machine::Allocation&, machine::AccessKind, Range)>;

  // Unless `everywhere`, plain device memory is left out, which is quicker.
  explicit Footprint(bool everywhere);

  bool watches_accesses() const override { return true; }
  std::unique_ptr<Observer> twin() const override;
  void absorb(const Observer& twin) override;
  void on_access(const machine::MemoryAccess& access) override;
  void on_load_series(const machine::MemoryAccess& /*first*/,
                      const machine::Series& /*series*/) override {}
  void on_bulk_access(const machine::BulkAccess& access) override;

  // Visits the longest runs of touched bytes in each allocation that is still live, by address.
  void for_each_run(const machine::DeviceMemory& memory, const Visit& visit) const;

  // What its bitmaps can come to, however many threads there are.
  static uint64_t most_bytes(const machine::DeviceMemory& memory);

 private:
  using Key = std::pair<Address, machine::AccessKind>;
  // The words of all bitmaps, which the twins of one attempt at a launch have in common.
  struct Store;

  // One bit for each byte of an allocation, and the range in which this observer has set any.
  struct Bitmap {
    void set(uint64_t offset, uint64_t size);
    // The first offset from `from` on whose bit has this value, or `end`.
    uint64_t find(uint64_t from, bool value) const;

    uint64_t* words = nullptr;
    uint64_t start = UINT64_MAX;
    uint64_t end = 0;
  };

  // Null for memory that is left out.
  Bitmap* bitmap_of(const machine::Allocation* allocation, machine::AccessKind kind);

  bool everywhere_;
  std::shared_ptr<Store> store_;
  mutable std::weak_ptr<Store> store_of_twins_;  // It goes with them, if their bet is lost.
  std::map<Key, Bitmap> bitmaps_;
};

}  // namespace warpschool::runtime
