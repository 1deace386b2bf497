#include "sweep/forecast/mixes.hpp"

#include "sweep/kernel/pairings.hpp"

namespace ktour {

void Frontier::limit(int turn, int least, int most) {
    const auto member = std::ranges::find(members, turn, &Member::turn);
    if (member == members.end()) {
        if (least > 0) members.push_back({turn});
        return;
    }
    std::erase_if(member->options, [&](Member::Option option) {
        return option.moves < least || option.moves > most;
    });
}

Mixes::Mixes(Frontier frontier)
    : frontier_(std::move(frontier)),
      size_(static_cast<int>(frontier_.members.size())),
      ways_(place(size_, size_, 2 * size_) + 1) {
    ways_[place(0, 0, 0)] = 1;
    for (int member = 0; member < size_; ++member) {
        for (const auto [moves, surplus] : frontier_.members[member].options) {
            for (int ends = 0; ends <= member; ++ends) {
                const double* const from = &ways_[place(member, ends, -2 * member)];
                double* const to =
                    &ways_[place(member + 1, ends + moves % 2, surplus - 2 * member)];
                for (int i = 0; i <= 4 * member; ++i) to[i] += from[i];
            }
        }
    }
}

std::size_t Mixes::place(int members, int ends, int surplus) const {
    return (members * (size_ + 1) + ends) * (4 * size_ + 1) + 2 * size_ + surplus;
}

double Mixes::ways(int members, int ends, int surplus) const {
    const bool may_be = ends >= 0 && ends <= members && std::abs(surplus) <= 2 * members;
    return may_be ? ways_[place(members, ends, surplus)] : 0;
}

double Mixes::profiles_with(int ends) const {
    return ends % 2 == 0 ? ways(size_, ends, frontier_.surplus) : 0;
}

Amount Mixes::amount() const {
    Amount all;
    for (int ends = 0; ends <= most_ends(); ends += 2)
        all += profiles_with(ends) * Amount{1, static_cast<double>(pairings[ends])};
    return all;
}

int Mixes::most_ends() const {
    int ends = std::min(size_, max_slots);
    while (ends > 0 && profiles_with(ends) == 0) --ends;
    return ends;
}

std::vector<int> Mixes::draw(int ends, Random& random) const {
    std::vector<int> mix(size_);
    int surplus = frontier_.surplus;
    for (int member = size_; member-- > 0;) {
        double mark = random.fraction() * ways(member + 1, ends, surplus);
        Member::Option taken;
        for (const Member::Option option : frontier_.members[member].options) {
            const double before = ways(member, ends - option.moves % 2, surplus - option.surplus);
            if (before > 0 && mark >= 0) taken = option;
            mark -= before;
        }
        mix[member] = taken.moves;
        ends -= taken.moves % 2;
        surplus -= taken.surplus;
    }
    return mix;
}

}  // namespace ktour
