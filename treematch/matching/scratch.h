// Memory that is reused from one pair of trees to the next, aligned for vector code.
#pragma once
#include <cstddef>
#include <cstdint>
#include <memory>

template <class T>
class Scratch {
  public:
    // Returns room for `count` items. What an earlier call returned is no longer valid.
    T* take(size_t count) {
        if (count > capacity) {
            capacity = 0;
            bytes.reset();
            bytes.reset(new char[count * sizeof(T) + ALIGNMENT]);
            capacity = count;
        }
        const uintptr_t address = reinterpret_cast<uintptr_t>(bytes.get());
        return reinterpret_cast<T*>((address + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    }

  private:
    static constexpr size_t ALIGNMENT = 64;
    std::unique_ptr<char[]> bytes;
    size_t capacity = 0;
};
